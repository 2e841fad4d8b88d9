"""The entities of a type that is merged into another. These run inside `writing`.

An entity keeps its id, unless the other type has one of its name: its twin, which takes its place.
"""

from collections.abc import Collection

from django.db.models import Q
from django.db.models.functions import Coalesce

from annotator.models import Edit, Entity, Project
from annotator.models.bulk import chunks, execute_each
from annotator.models.sql import update
from annotator.queries.claims import stored_links
from ontology.migration import Migration

_RETYPE = """
    UPDATE annotator_entity SET type_id = %s, root_id = %s, merged_into_id = %s WHERE id = %s
"""
_RELIST = """
    UPDATE annotator_listedname SET entity_id = %s WHERE entity_id = %s
    AND document_id NOT IN (SELECT document_id FROM annotator_listedname WHERE entity_id = %s)
"""


def merge(project: Project, migration: Migration, ids: list[int]) -> None:
    """With their aliases. One that is replaced stays, alone, until nothing links to it."""
    for source, target in migration.types.items():
        _merge(project, migration, [row for row in _groups(ids) if row.type_id == source], target)


def remove_replaced(ids: list[int]) -> None:
    Entity.objects.filter(pk__in=ids).delete()


def twins_of(project: Project, migration: Migration, ids: Collection[int]) -> dict[int, int]:
    """Of those that have a merged type."""
    names = {
        pk: (key, migration.types[type_id])
        for some in chunks(ids if migration.types else ())
        for pk, key, type_id in Entity.objects.filter(pk__in=some).values_list("pk", "key", "type")
        if type_id in migration.types
    }
    links = stored_links(project, names.values())
    return {pk: links[name].entity for pk, name in names.items() if name in links}


def _merge(project: Project, migration: Migration, moving: list[Entity], target: int) -> None:
    """Each merge that people made is made again among the twins, so that it can still be undone."""
    twins = twins_of(project, migration, [row.pk for row in moving])
    staying = {row.pk: row for row in _groups(twins.values())}
    merged_into = {pk: row.merged_into_id for pk, row in staying.items()}
    merged_into |= {row.pk: None for row in moving if row.pk not in twins}

    def root_of(entity: int) -> int:
        while above := merged_into[entity]:
            entity = above
        return entity

    for row in moving:
        if row.merged_into_id:
            alias, into = (twins.get(pk, pk) for pk in (row.pk, row.merged_into_id))
            if root_of(alias) == root_of(into):
                continue
            if merged_into[alias] is None:
                merged_into[alias] = into
            else:  # it is another's alias already
                merged_into[root_of(into)] = alias
    changes = [(target, above and root_of(pk), above, pk) for pk, above in merged_into.items()]
    changes += [(row.type_id, None, None, row.pk) for row in moving if row.pk in twins]
    execute_each(_RETYPE, changes)

    execute_each(_RELIST, [(twin, entity, twin) for entity, twin in twins.items()])
    _hand_over_edits(project, twins)
    for row in moving:
        if row.pk in twins:
            _hand_over_name(row, staying[twins[row.pk]])


def _groups(ids: Collection[int]) -> list[Entity]:
    """Each with its root, and all that root's aliases."""
    roots = {
        root
        for some in chunks(ids)
        for root in Entity.objects.filter(pk__in=some).values_list(
            Coalesce("root", "pk"), flat=True
        )
    }
    groups = (Entity.objects.filter(Q(pk__in=some) | Q(root__in=some)) for some in chunks(roots))
    return sorted((row for rows in groups for row in rows), key=lambda row: row.pk)


def _hand_over_edits(project: Project, twins: dict[int, int]) -> None:
    for some in chunks(twins):
        named = Edit.objects.filter(Q(entity__in=some) | Q(other__in=some))
        for edit in named | project.edits.filter(kind=Edit.Kind.SPLIT):
            before = edit.entity_id, edit.other_id, edit.links
            edit.other_was_new &= edit.other_id not in twins  # its twin has facts of its own
            edit.entity_id = twins.get(edit.entity_id, edit.entity_id)
            edit.other_id = edit.other_id and twins.get(edit.other_id, edit.other_id)
            edit.links = [[pk, end, twins.get(entity, entity)] for pk, end, entity in edit.links]
            if (edit.entity_id, edit.other_id, edit.links) != before:
                update(edit, "entity", "other", "links", "other_was_new")


def _hand_over_name(entity: Entity, twin: Entity) -> None:
    was_renamed = entity.name != entity.spelling and twin.name == twin.spelling
    if was_renamed or (entity.listed and not twin.listed):
        twin.name = entity.name if was_renamed else twin.name
        twin.listed |= entity.listed
        update(twin, "name", "listed")
