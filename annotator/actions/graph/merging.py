"""A merge is a redirect. These run inside `writing`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from django.db.models import F

from annotator.actions.graph.following import follow_entities
from annotator.actions.graph.linking import links_to
from annotator.models import Entity, Project
from annotator.models.bulk import chunks, execute_each
from annotator.models.graph import key_of
from annotator.queries.graph.entities import group_of
from annotator.queries.graph.merges import goes_against_people, spoken_of
from extraction import types


def redirect(project: Project, root: int, into: int) -> None:
    """`into` is of the same type, and not of the same group."""
    moved = list(group_of(root).values_list("pk", flat=True))
    group_of(root).update(root=Entity.objects.get(pk=into).root_id or into)
    Entity.objects.filter(pk=root).update(merged_into=into)
    follow_entities(project, moved, may_wait=True)


def release(project: Project, alias: Entity) -> None:
    """It is a root again, of whatever had been merged into it."""
    group = list(group_of(alias.root_id or alias.pk))
    merged_into = defaultdict(list)
    for entity in group:
        merged_into[entity.merged_into_id].append(entity)
    leaving = [alias]
    for entity in leaving:
        leaving += merged_into[entity.pk]
    ids, keys = {entity.pk for entity in leaving}, {entity.key for entity in leaving}
    Entity.objects.filter(pk__in=ids).update(root=alias)
    Entity.objects.filter(pk=alias.pk).update(root=None, merged_into=None)
    # No entity goes on showing a name that now belongs to another.
    misnamed = [
        entity.pk for entity in group if (key_of(entity.name) in keys) != (entity.pk in ids)
    ]
    Entity.objects.filter(pk__in=misnamed).update(name=F("spelling"))
    follow_entities(project, ids, may_wait=True)


def add_names(project: Project, entities: Sequence[types.Entity]) -> None:
    """They are looked for in text, though no fact may name them yet."""
    _list(link.entity for link in links_to(project, entities))


def add_aliases(project: Project, pairs: Sequence[tuple[types.Entity, str]]) -> list[bool]:
    """For each (entity, alias): whether it holds now.

    It does not if it is another's alias, if a person has told the two apart, or if merging them
    would bring a fact under a retraction.
    """
    named = [end for main, alias in pairs for end in (main, types.Entity(alias, main.type))]
    links = links_to(project, named)
    _list(link.entity for link in links)
    merged_into: dict[int, int] = {}

    def root_of(entity: int) -> int:
        while entity in merged_into:
            entity = merged_into[entity]
        return entity

    outcomes, delicate = [], spoken_of(project)
    waiting: dict[int, int] = {}
    for main, alias in zip(links[::2], links[1::2], strict=True):
        root, into = root_of(alias.root), root_of(main.root)
        is_free = root == alias.entity != into
        if is_free and not delicate.isdisjoint((root, into)):
            _redirect_all(project, waiting, root_of)  # the check reads the stored graph
            waiting = {}
            is_free = not goes_against_people(project, root, into)
            delicate.add(into)
        if is_free:
            merged_into[root] = waiting[root] = into
        outcomes.append(is_free or root == into)
    _redirect_all(project, waiting, root_of)
    return outcomes


def _redirect_all(
    project: Project, merged_into: dict[int, int], root_of: Callable[[int], int]
) -> None:
    moved = list(merged_into)
    for some in chunks(merged_into):
        moved += Entity.objects.filter(root__in=some).values_list("pk", flat=True)
    execute_each(
        "UPDATE annotator_entity SET merged_into_id = %s WHERE id = %s",
        [(into, alias) for alias, into in merged_into.items()],
    )
    execute_each(
        "UPDATE annotator_entity SET root_id = %s WHERE id = %s OR root_id = %s",
        [(root_of(alias), alias, alias) for alias in merged_into],
    )
    follow_entities(project, moved)


def _list(entities: Iterable[int]) -> None:
    for some in chunks(set(entities)):
        Entity.objects.filter(pk__in=some, listed=False).update(listed=True)
