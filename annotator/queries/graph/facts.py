"""Facts, and what stands behind them."""

from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from annotator.models import Entity, Evidence, Fact, Project, Ruling
from annotator.queries.graph.choice import EVERYTHING, Choice
from annotator.queries.graph.entities import group_of


def access_fact(project: Project, fact_id: int) -> Fact:
    return get_object_or_404(project.facts.select_related("head", "tail"), pk=fact_id)


def access_ruling(project: Project, ruling_id: int) -> Ruling:
    return get_object_or_404(project.rulings, pk=ruling_id)


def with_sources(evidence: QuerySet[Evidence]) -> QuerySet[Evidence]:
    people = "passage__settled_by", "verdict__reviewer", "ruling__reviewer"
    return evidence.select_related("document", "passage__document", "head", "tail", *people)


def evidence_of(fact: Fact) -> QuerySet[Evidence]:
    return with_sources(EVERYTHING.evidence(fact.project, fact.pk))


def evidence_about(entity: Entity) -> QuerySet[Evidence]:
    group = group_of(entity.pk).values("pk")
    named = Evidence.objects.filter(Q(head__in=group) | Q(tail__in=group)).exclude(fact=None)
    return with_sources(named).order_by("document", "pk")


def first_evidence(project: Project, facts: Sequence[Fact], choice: Choice) -> list[Evidence]:
    """For each of the facts that is still there, in their order."""
    first = Subquery(choice.evidence(project, OuterRef("pk")).values("pk")[:1])
    ids = [fact.first_evidence for fact in facts]
    if choice.tags:
        listed = Fact.objects.filter(pk__in=[fact.pk for fact in facts]).annotate(shown=first)
        ids = list(listed.values_list("shown", flat=True))
    found: dict[Any, Evidence] = {
        e.fact_id: e for e in with_sources(Evidence.objects.filter(pk__in=ids))
    }
    for fact in facts:
        if fact.pk in found:
            found[fact.pk].fact = fact
    return [found[fact.pk] for fact in facts if fact.pk in found]


def retractions(project: Project) -> QuerySet[Ruling]:
    """Those that count: no later ruling speaks of their fact."""
    later = Ruling.objects.filter(project=project, claim=OuterRef("claim"), pk__gt=OuterRef("pk"))
    return project.rulings.filter(~Exists(later), holds=False)


def retractions_about(project: Project, entity: Entity) -> QuerySet[Ruling]:
    group = group_of(entity.pk).values("pk")
    about = retractions(project).filter(Q(head__in=group) | Q(tail__in=group))
    return about.select_related("head__root", "tail__root", "reviewer").order_by("-pk")
