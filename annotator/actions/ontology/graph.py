"""Rulings, evidence and facts follow an ontology edit. These run inside `writing`."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet

from annotator.actions.base import log
from annotator.actions.graph.evidence import remove_evidence
from annotator.actions.graph.filing import reclaim_rulings, refile
from annotator.actions.graph.rulings import restore, withdraw_ruling
from annotator.actions.ontology.entities import twins_of
from annotator.models import Evidence, Project, Ruling
from annotator.models.bulk import execute_each
from annotator.queries.graph.entities import group_of, root_of
from annotator.queries.graph.facts import retractions
from ontology.migration import Migration

_RELINK = "UPDATE {} SET head_id = %s, relation_id = %s, tail_id = %s WHERE id = %s"
_SPANS = ("head_start", "head_end", "tail_start", "tail_end")


def remove_rulings(project: Project, user: User, ids: list[int]) -> None:
    for ruling in Ruling.objects.filter(pk__in=ids).order_by("pk"):
        withdraw_ruling(project, user, ruling)


def remove_rows(project: Project, user: User, ids: list[int]) -> None:
    evidence = Evidence.objects.filter(pk__in=ids).order_by("pk")
    columns = "passage", "document__name", "line", "head__name", "relation__name", "tail__name"
    if rows := [row[1:] for row in evidence.values_list(*columns) if row[0] is None]:
        log(project, user, "migrate", rows=rows)
    remove_evidence(project, evidence)


def move_rulings(
    project: Project, user: User, migration: Migration, last_fact: int, ids: list[int]
) -> None:
    rulings = Ruling.objects.filter(pk__in=ids)
    _relink(project, migration, rulings)
    # A retraction of B → A, or of another type's fact, never spoke of one that was in the graph.
    mistaken = [
        retraction
        for retraction in retractions(project).filter(pk__in=ids)
        if _was_in_the_graph(project, migration, retraction, last_fact)
    ]
    for retraction in mistaken:
        restore(project, user, retraction)
    reclaim_rulings(project, rulings)


def move_evidence(project: Project, migration: Migration, ids: list[int]) -> None:
    evidence = Evidence.objects.filter(pk__in=ids)
    _relink(project, migration, evidence)
    _turn_symmetric(evidence, migration)
    refile(project, evidence)
    remove_evidence(project, Evidence.objects.filter(pk__in=_repeats(evidence, migration)))


def _relink(project: Project, migration: Migration, linked: QuerySet[Any]) -> None:
    rows = list(linked.values_list("head", "relation", "tail", "pk"))
    twins = twins_of(project, migration, {end for row in rows for end in (row[0], row[2])})
    moved = (
        (
            twins.get(head, head),
            migration.relations.get(relation, relation),
            twins.get(tail, tail),
            pk,
        )
        for head, relation, tail, pk in rows
    )
    changes = [new for new, old in zip(moved, rows, strict=True) if new != old]
    execute_each(_RELINK.format(linked.model._meta.db_table), changes)


def _was_in_the_graph(
    project: Project, migration: Migration, ruling: Ruling, last_fact: int
) -> bool:
    """Its fact, as that is now named. The evidence has not yet followed the edit."""

    def namings(end: int) -> list[int]:
        root = root_of(end)
        types = [root.type_id, *(pk for pk, to in migration.types.items() if to == root.type_id)]
        keys = list(group_of(root.pk).values_list("key", flat=True))
        return list(
            project.entities.filter(key__in=keys, type__in=types).values_list("pk", flat=True)
        )

    heads, tails = namings(ruling.head_id), namings(ruling.tail_id)
    between = Q(head__in=heads, tail__in=tails)
    if ruling.relation_id in migration.symmetric:
        between |= Q(head__in=tails, tail__in=heads)
    return any(
        fact and fact <= last_fact and migration.relations.get(own, own) == ruling.relation_id
        for own, fact in Evidence.objects.filter(between).values_list("relation", "fact")
    )


def _turn_symmetric(evidence: QuerySet[Evidence], migration: Migration) -> None:
    """From the earlier mention to the later one, as the labels now run."""
    later_first = Q(tail_start__lt=F("head_start")) | Q(
        tail_start=F("head_start"), tail_end__lt=F("head_end")
    )
    ends = ("head", "tail"), ("head_start", "tail_start"), ("head_end", "tail_end")
    swapped = {one: F(other) for pair in ends for one, other in (pair, pair[::-1])}
    evidence.filter(later_first, relation__in=migration.symmetric).update(**swapped)


def _repeats(moved: QuerySet[Evidence], migration: Migration) -> list[int]:
    """The rows that now say what an earlier one does."""
    sources = list(moved.values_list("passage", "document", "fact"))
    in_tables = [(table, fact) for passage, table, fact in sources if table and not passage]
    nearby = Q(passage__in={passage for passage, _, _ in sources if passage})
    tables, facts = ({row[n] for row in in_tables} for n in range(2))
    nearby |= Q(fact__in=facts - {None}, passage=None, document__in=tables)
    if None in facts:
        nearby |= Q(fact=None, passage=None, document__in=tables)
    place = "passage", "document", "verdict", "relation", *_SPANS
    columns = "pk", "head", "tail", "head__type", "tail__type", *place
    seen, repeats = set(), []
    for row in sorted(Evidence.objects.filter(nearby).values_list(*columns, named=True)):
        # A passage's triple is the same wherever its links have been moved to.
        ends = [row.head__type, row.tail__type] if row.passage else [row.head, row.tail]
        if not row.passage and row.relation in migration.symmetric:
            ends.sort()
        if (statement := (*ends, *row[-len(place) :])) in seen:
            repeats.append(row.pk)
        seen.add(statement)
    return repeats
