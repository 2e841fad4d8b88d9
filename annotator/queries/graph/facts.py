"""Facts, and what stands behind them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Entity, Evidence, Fact, Passage, Project, Proposal, Ruling
from annotator.queries.graph.bundles import bundles, count_around
from annotator.queries.graph.choice import EVERYTHING, Choice
from annotator.queries.graph.entities import group_of
from annotator.queries.graph.lens import OTHER, Lens
from annotator.queries.graph.names import Named
from annotator.queries.graph.tallies import facts_by_relation
from annotator.queries.paging import FEW, Listing


def access_fact(project: Project, fact_id: int) -> Fact:
    return get_object_or_404(project.facts.select_related("head", "tail"), pk=fact_id)


def access_ruling(project: Project, ruling_id: int) -> Ruling:
    return get_object_or_404(project.rulings, pk=ruling_id)


def with_sources(evidence: QuerySet[Evidence]) -> QuerySet[Evidence]:
    return evidence.select_related("document", "passage__document", "ruling__reviewer")


def evidence_of(fact: Fact) -> QuerySet[Evidence]:
    evidence = with_sources(EVERYTHING.evidence(fact.project, fact.pk))
    evidence = evidence.select_related("head", "tail", "passage__settled_by", "verdict__reviewer")
    return (evidence if fact.sources <= FEW else evidence.order_by("pk")).prefetch_related(
        "document__tags"
    )


def evidence_about(entity: Entity, choice: Choice = EVERYTHING) -> Listing:
    """In the order of its import."""
    group = list(group_of(entity.pk).values_list("pk", flat=True))
    named = Evidence.objects.filter(Q(head__in=group) | Q(tail__in=group))
    rows = named.exclude(fact=None)
    leads = [named.values_list("pk", flat=True)]
    if choice.tags:
        tagged = choice.tagged(entity.project)
        rows, leads = rows & tagged, [*leads, tagged.values_list("pk", flat=True)]
    if choice.relations:
        rows = rows.filter(relation__in=choice.relations)
    rows = with_sources(rows).select_related("fact__head", "fact__tail").order_by("pk")
    return Listing(rows, Evidence.objects.all(), leads)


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


def chosen_facts(project: Project, choice: Choice) -> Listing:
    """The oldest first."""
    counts = facts_by_relation(project)
    count = sum(counts[relation] for relation in set(choice.relations or counts))
    return Listing(
        choice.among(project, project.facts.select_related("head", "tail").order_by("pk")),
        project.facts.all(),
        choice.leads(project),
        count if choice == Choice(choice.relations) else None,
    )


def listed_facts(lens: Lens, entity: Entity | None, text: str) -> Listing:
    """An entity's, with the most evidence first; or a hub's, or all, with the newest first."""
    listing = chosen_facts(lens.project, lens.choice)
    listing = replace(listing, rows=listing.rows.order_by("-pk"))
    named = Named(lens.project, text) if text else None
    if named and named.few is not None:
        listing = listing.led_by(facts_of(named.few))
    if entity:
        return _facts_around(listing, lens, entity, named)
    if lens.types:
        listing = listing.filter(Q(head__type__in=lens.types) | Q(tail__type__in=lens.types))
    return listing.filter(named.at("head") | named.at("tail")) if named else listing


def facts_of(entities: Sequence[int]) -> QuerySet[Fact]:
    return Fact.objects.filter(Q(head__in=entities) | Q(tail__in=entities))


def _facts_around(listing: Listing, lens: Lens, entity: Entity, named: Named | None) -> Listing:
    sides = Q()
    for end, other in OTHER.items():
        sides |= lens.leading_on(end, [entity.pk]) & (named.at(other) if named else Q())
    own = facts_of([entity.pk])
    if lens.choice.relations:
        own = own.filter(relation__in=lens.choice.relations)
    listing = listing.filter(sides).led_by(own)
    if short := listing.if_short():
        return replace(short, rows=short.rows.order_by("-sources", "pk"))
    return listing if named else replace(listing, count=count_around(lens, entity.pk))


def strongest_facts(lens: Lens, entity: Entity, most: int) -> list[Fact]:
    arcs = [arc for bundle in bundles(lens, [entity.pk], most) for arc in bundle.arcs]
    ids = [arc.id for arc in sorted(arcs, key=lambda arc: -arc.evidence)[:most]]
    facts = lens.choice.among(lens.project, Fact.objects.filter(pk__in=ids))
    return list(facts.select_related("head", "tail").order_by("-sources", "pk"))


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
    group = list(group_of(entity.pk).values_list("pk", flat=True))
    about = retractions(project).filter(Q(head__in=group) | Q(tail__in=group))
    # Not joined: with old statistics PostgreSQL pairs every entity with every other first.
    return about.prefetch_related("head__root", "tail__root", "reviewer").order_by("-pk")
