"""Facts, and what stands behind them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Entity, Evidence, Fact, Passage, Project, Proposal, Ruling
from annotator.queries.graph.choice import EVERYTHING, Choice
from annotator.queries.graph.entities import group_of, named_with
from annotator.queries.graph.lens import OTHER, Lens


def access_fact(project: Project, fact_id: int) -> Fact:
    return get_object_or_404(project.facts.select_related("head", "tail"), pk=fact_id)


def access_ruling(project: Project, ruling_id: int) -> Ruling:
    return get_object_or_404(project.rulings, pk=ruling_id)


def with_sources(evidence: QuerySet[Evidence]) -> QuerySet[Evidence]:
    people = "passage__settled_by", "verdict__reviewer", "ruling__reviewer"
    return evidence.select_related("document", "passage__document", "head", "tail", *people)


def evidence_of(fact: Fact) -> QuerySet[Evidence]:
    return with_sources(EVERYTHING.evidence(fact.project, fact.pk)).prefetch_related(
        "document__tags"
    )


def evidence_about(entity: Entity, choice: Choice = EVERYTHING) -> QuerySet[Evidence]:
    group = group_of(entity.pk).values("pk")
    named = Evidence.objects.filter(Q(head__in=group) | Q(tail__in=group)).exclude(fact=None)
    if choice.tags:
        named = named.filter(document__in=choice.documents(entity.project))
    if choice.relations:
        named = named.filter(relation__in=choice.relations)
    return with_sources(named).select_related("fact__head", "fact__tail").order_by("document", "pk")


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


def listed_facts(lens: Lens, entity: Entity | None, text: str) -> QuerySet[Fact]:
    """An entity's, with the most evidence first; or all, with the newest first."""
    project = lens.project
    named = named_with(project, text).values_list(Coalesce("root", "pk"))
    if entity is None:
        facts = lens.choice.facts(project).order_by("-pk")
        if text:
            facts = facts.filter(Q(head__in=named) | Q(tail__in=named))
        if lens.types:
            facts = facts.filter(Q(head__type__in=lens.types) | Q(tail__type__in=lens.types))
    else:
        sides = Q()
        for end, other in OTHER.items():
            side = lens.facts_at(end, [entity.pk]).filter(
                Q(**{f"{other}__in": named}) if text else Q()
            )
            sides |= Q(pk__in=side.values("pk"))
        facts = lens.choice.among(project, Fact.objects.filter(sides)).order_by("-sources", "pk")
    return facts.prefetch_related("head", "tail")


def proposers(evidence: Sequence[Evidence]) -> dict[int | None, list[Proposal]]:
    """By verdict."""
    found = defaultdict(list)
    verdicts = [row.verdict_id for row in evidence if row.verdict_id]
    for proposal in Proposal.objects.filter(verdict__in=verdicts).select_related("version"):
        found[proposal.verdict_id].append(proposal)
    return found


def agreeing_annotators(evidence: Sequence[Evidence]) -> dict[int | None, list[str]]:
    """By passage. Only a settled passage has evidence without a verdict, so none is still blind."""
    passages = [row.passage_id for row in evidence if row.passage_id and not row.verdict_id]
    agreed = Annotation.objects.filter(
        passage__in=passages, passage__answer_origin=Passage.Origin.AGREEMENT
    )
    found: dict[int | None, list[str]] = defaultdict(list)
    for turn in agreed.select_related("annotator", "passage").order_by("pk"):
        if turn.state == Annotation.State.SUBMITTED and turn.passage.answer in (
            turn.labels,
            turn.first_labels,
        ):
            found[turn.passage_id].append(turn.annotator.username)
    return found


def importers(project: Project, evidence: Sequence[Evidence]) -> dict[int | None, str]:
    """By document. An import is logged when it ends, which is after its document was made."""
    found: dict[int | None, str] = {}
    for document in {row.document for row in evidence if row.document}:
        imports = project.changes.filter(action="import", created_at__gte=document.created_at)
        first = imports.filter(detail__file=document.name).order_by("pk")
        found[document.pk] = first.values_list("user__username", flat=True).first() or ""
    return found


def retractions(project: Project) -> QuerySet[Ruling]:
    """Those that count: no later ruling speaks of their fact."""
    later = Ruling.objects.filter(project=project, claim=OuterRef("claim"), pk__gt=OuterRef("pk"))
    return project.rulings.filter(~Exists(later), holds=False)


def retractions_about(project: Project, entity: Entity) -> QuerySet[Ruling]:
    group = group_of(entity.pk).values("pk")
    about = retractions(project).filter(Q(head__in=group) | Q(tail__in=group))
    return about.select_related("head__root", "tail__root", "reviewer").order_by("-pk")
