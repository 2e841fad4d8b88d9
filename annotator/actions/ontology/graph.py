"""Entities, evidence and facts follow an ontology edit. These run inside `writing`."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db.models import F, Q, QuerySet

from annotator.actions.base import log
from annotator.actions.graph.evidence import remove_evidence
from annotator.actions.graph.filing import edges_of, reclaim
from annotator.actions.graph.rulings import restore, withdraw_ruling
from annotator.actions.ontology.rows import SPANS, in_batches
from annotator.models import Edit, Entity, Evidence, Project, Ruling
from annotator.models.bulk import execute_each
from annotator.models.sql import update
from annotator.queries.graph.facts import retractions
from annotator.queries.ontology import Impact, evidence_of
from ontology.migration import Migration

_RETYPE = """
    UPDATE annotator_entity SET type_id = %s, root_id = %s, merged_into_id = %s WHERE id = %s
"""
_LINKS = (
    *((table, end, "") for table in ("evidence", "ruling") for end in ("head_id", "tail_id")),
    *(("edit", end, f"AND kind = '{Edit.Kind.KEEP_APART}'") for end in ("entity_id", "other_id")),
)
_RELIST = """
    UPDATE annotator_listedname SET entity_id = %s WHERE entity_id = %s
    AND document_id NOT IN (SELECT document_id FROM annotator_listedname WHERE entity_id = %s)
"""


def remove(project: Project, user: User, impact: Impact) -> None:
    for rulings in in_batches(Ruling, impact.ids("rulings", "removed")):
        for ruling in rulings:
            withdraw_ruling(project, user, ruling)
    for evidence in in_batches(Evidence, impact.ids("evidence", "removed")):
        columns = "document__name", "line", "head__name", "relation__name", "tail__name"
        if rows := list(evidence.filter(passage=None).values_list(*columns)):
            log(project, user, "migrate", rows=rows)
        remove_evidence(project, evidence)


def move(project: Project, user: User, impact: Impact) -> None:
    migration = impact.migration
    twins = [pk for pair in migration.types.items() for pk in _merge_types(project, *pair)]
    for source, target in migration.relations.items():
        Evidence.objects.filter(relation=source).update(relation=target)
        Ruling.objects.filter(relation=source).update(relation=target)

    types = set(migration.types.values())
    relations = {*migration.relations.values(), *migration.made_symmetric, *migration.refiled}
    if not (types or relations):
        return
    linked = Q(head__type__in=types) | Q(tail__type__in=types) | Q(relation__in=relations)
    typed = Q(head_type__in=types) | Q(tail_type__in=types) | Q(relation__in=relations)
    evidence = evidence_of(project).filter(linked)
    _turn_symmetric(evidence, migration)
    in_graph = set()
    if project.rulings.filter(linked, holds=False).exists():
        in_graph = {edge.claim(project) for edge in edges_of(list(evidence.exclude(fact=None)))}
    for repeats in in_batches(Evidence, _repeats(evidence, migration)):
        remove_evidence(project, repeats)
    reclaim(project, project.rulings.filter(linked), evidence, project.proposals.filter(typed))
    # A retraction of B → A, or of another type's fact, never spoke of one that was in the graph.
    for retraction in list(retractions(project).filter(linked)):
        if retraction.claim in in_graph:
            restore(project, user, retraction)
    for some in in_batches(Entity, twins):
        some.delete()


def _merge_types(project: Project, source: int, target: int) -> list[int]:
    """An entity keeps its id, unless the target has one of its name, which takes its place.

    Returns those that were replaced. Nothing links to them, and they go once their facts have.
    """
    entities = {row.pk: row for row in project.entities.filter(type__in=(source, target))}
    by_key = {row.key: row for row in entities.values() if row.type_id == target}
    twins = {
        row.pk: by_key[row.key]
        for row in entities.values()
        if row.type_id == source and row.key in by_key
    }
    joined: dict[int, int] = {}  # a root, and the one that it now leads to

    def root_of(entity: Entity) -> int:
        root = entity.root_id or entity.pk
        while root in joined:
            root = joined[root]
        return root

    for pk, twin in twins.items():
        if (root := root_of(entities[pk])) != root_of(twin):
            joined[root] = root_of(twin)
    _hand_over([(entities[pk], twin) for pk, twin in twins.items()])

    changes: list[tuple[int | None, ...]] = []
    for pk, row in entities.items():
        if pk in twins:
            changes.append((source, None, None, pk))
        elif (root := root_of(row)) != (row.root_id or pk):
            changes.append((target, root, root, pk))
        elif row.type_id == source:
            changes.append((target, row.root_id, row.merged_into_id, pk))
    execute_each(_RETYPE, changes)
    return list(twins)


def _hand_over(pairs: Sequence[tuple[Entity, Entity]]) -> None:
    """From each entity to its twin."""
    ids = [(twin.pk, entity.pk) for entity, twin in pairs]
    for table, column, condition in _LINKS:
        execute_each(
            f"UPDATE annotator_{table} SET {column} = %s WHERE {column} = %s {condition}", ids
        )
    execute_each(_RELIST, [(twin, entity, twin) for twin, entity in ids])
    for entity, twin in pairs:
        was_renamed = entity.name != entity.spelling and twin.name == twin.spelling
        if was_renamed or (entity.listed and not twin.listed):
            twin.name = entity.name if was_renamed else twin.name
            twin.listed |= entity.listed
            update(twin, "name", "listed")


def _turn_symmetric(evidence: QuerySet[Evidence], migration: Migration) -> None:
    """From the earlier mention to the later one, as the labels now run."""
    later_first = Q(tail_start__lt=F("head_start")) | Q(
        tail_start=F("head_start"), tail_end__lt=F("head_end")
    )
    ends = ("head", "tail"), ("head_start", "tail_start"), ("head_end", "tail_end")
    swapped = {one: F(other) for pair in ends for one, other in (pair, pair[::-1])}
    evidence.filter(later_first, relation__in=migration.symmetric).update(**swapped)


def _repeats(evidence: QuerySet[Evidence], migration: Migration) -> list[int]:
    """The rows that now say what an earlier one does."""
    place = "passage", "document", "verdict", "relation", *SPANS
    columns = "pk", "head", "tail", "head__type", "tail__type", *place
    seen, repeats = set(), []
    for row in evidence.filter(ruling=None).order_by("pk").values_list(*columns, named=True):
        # A passage's triple is the same wherever its links have been moved to.
        ends = [row.head__type, row.tail__type] if row.passage else [row.head, row.tail]
        if not row.passage and row.relation in migration.symmetric:
            ends.sort()
        if (statement := (*ends, *row[-len(place) :])) in seen:
            repeats.append(row.pk)
        seen.add(statement)
    return repeats
