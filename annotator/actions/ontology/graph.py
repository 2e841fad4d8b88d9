"""Entities, evidence and facts follow an ontology edit. These run inside `writing`."""

from collections import defaultdict

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from annotator.actions.base import log
from annotator.actions.graph.evidence import remove_evidence
from annotator.actions.graph.filing import reclaim
from annotator.actions.graph.rulings import withdraw_ruling
from annotator.actions.ontology.rows import SPANS, in_batches, runs_backwards, turn
from annotator.models import Edit, Entity, Evidence, Project, Ruling
from annotator.models.sql import update
from annotator.queries.ontology import Impact, evidence_of
from ontology.migration import Migration


def remove(project: Project, user: User, impact: Impact) -> None:
    for rulings in in_batches(Ruling, impact.ids("rulings", "removed")):
        for ruling in rulings:
            withdraw_ruling(project, user, ruling)
    for evidence in in_batches(Evidence, impact.ids("evidence", "removed")):
        columns = "document__name", "line", "head__name", "relation__name", "tail__name"
        if rows := list(evidence.filter(passage=None).values_list(*columns)):
            log(project, user, "migrate", rows=rows)
        remove_evidence(project, evidence)


def move(project: Project, impact: Impact) -> None:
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
    for repeats in in_batches(Evidence, _repeats(evidence, migration)):
        remove_evidence(project, repeats)
    reclaim(project, project.rulings.filter(linked), evidence, project.proposals.filter(typed))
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
        _hand_over(entities[pk], twin)

    roots = {pk: root_of(row) for pk, row in entities.items()}
    for pk, row in entities.items():
        if pk in twins:
            row.root_id = row.merged_into_id = None
        else:
            row.type_id = target
            if roots[pk] != (row.root_id or pk):
                row.root_id = row.merged_into_id = roots[pk]
        update(row, "type", "root", "merged_into")
    return list(twins)


def _hand_over(entity: Entity, twin: Entity) -> None:
    for model in (Evidence, Ruling):
        model.objects.filter(head=entity).update(head=twin)
        model.objects.filter(tail=entity).update(tail=twin)
    apart = Edit.objects.filter(kind=Edit.Kind.KEEP_APART)
    apart.filter(entity=entity).update(entity=twin)
    apart.filter(other=entity).update(other=twin)
    entity.listings.exclude(document__in=twin.listings.values("document")).update(entity=twin)
    if twin.name == twin.spelling and entity.name != entity.spelling:
        twin.name = entity.name  # someone chose it
    twin.listed |= entity.listed
    update(twin, "name", "listed")


def _repeats(evidence: QuerySet[Evidence], migration: Migration) -> list[int]:
    """Turns symmetric triples round, and finds the rows that now say what an earlier one does."""
    same: defaultdict[object, list[int]] = defaultdict(list)
    ids = list(evidence.filter(ruling=None).values_list("pk", flat=True))
    for some in in_batches(Evidence, sorted(ids)):
        for row in some.select_related("head", "tail"):
            ends = [row.head_id, row.tail_id]
            if row.passage_id:
                ends = [row.head.type_id, row.tail.type_id]
            if runs_backwards(row, migration):
                ends.reverse()
                turn(row, "start", "end", "id")
                update(row, *SPANS, "head", "tail")
            elif not row.passage_id and row.relation_id in migration.symmetric:
                ends.sort()
            place = row.document_id, row.passage_id, *(getattr(row, column) for column in SPANS)
            same[place, row.verdict_id, row.relation_id, *ends].append(row.pk)
    return [pk for ids in same.values() for pk in ids[1:]]
