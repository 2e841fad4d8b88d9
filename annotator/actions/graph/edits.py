"""What people do to entities. Each edit can be undone."""

from collections.abc import Collection
from typing import Any

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log
from annotator.actions.graph.filing import reclaim_rulings, refile
from annotator.actions.graph.linking import links_to
from annotator.actions.graph.merging import redirect, release
from annotator.actions.jobs.catching_up import editing_the_graph
from annotator.models import Edit, Entity, Evidence, Project, Ruling
from annotator.models.bulk import chunks
from annotator.models.graph import LONGEST_NAME
from annotator.queries.graph.entities import group_of, is_in_use, root_of
from annotator.queries.graph.merges import lost_by_merging
from extraction import types
from extraction.text.names import fold

Kind = Edit.Kind
Move = tuple[int, str, int]  # evidence, which end of it, and an entity


class NameTakenError(RefusedError):
    def __init__(self, owner: Entity) -> None:
        super().__init__(
            _("That name belongs to “%s”. Merge the two if they are one.") % owner.name
        )
        self.owner = owner


class RetractedError(ConflictError):
    """The merge would make some facts the same as a retracted one."""


def rename(project: Project, user: User | None, entity: Entity, name: str) -> Edit:
    """The old name stays as an alias, so that text which uses it still leads here."""
    with editing_the_graph(project):
        root = root_of(entity.pk)
        named = _named(project, root, name)
        if root.name == name.strip():
            raise RefusedError(_("It has that name already."))
        is_new = (named.root_id or named.pk) != root.pk
        edit = _record(project, user, Kind.RENAME, root, named if is_new else None, name.strip())
        if is_new:
            _adopt(project, root, named)
        Entity.objects.filter(pk=root.pk).update(name=name.strip())
        return edit


def add_alias(project: Project, user: User | None, entity: Entity, name: str) -> Edit:
    with editing_the_graph(project):
        root = root_of(entity.pk)
        named = _named(project, root, name)
        if (named.root_id or named.pk) == root.pk:
            raise RefusedError(_("It has that name already."))
        _adopt(project, root, named)
        return _record(project, user, Kind.ADD_ALIAS, root, named)


def remove_alias(project: Project, user: User | None, alias: Entity) -> Edit:
    """The facts that were stated under that name leave with it."""
    with editing_the_graph(project):
        alias = Entity.objects.get(pk=alias.pk)
        if alias.merged_into is None:
            raise ConflictError(_("That name is no longer an alias."))
        edit = _record(project, user, Kind.REMOVE_ALIAS, alias.merged_into, alias)
        release(project, alias)
        Entity.objects.filter(pk=alias.pk).update(listed=False)
        return edit


def merge(
    project: Project,
    user: User | None,
    entity: Entity,
    into: Entity,
    despite_retractions: bool = False,
) -> Edit:
    """`into` keeps its name and its id."""
    with editing_the_graph(project):
        entity, into = root_of(entity.pk), root_of(into.pk)
        require_mergeable(project, entity, into, despite_retractions)
        redirect(project, entity.pk, into.pk)
        return _record(project, user, Kind.MERGE, into, entity)


def split(
    project: Project, user: User | None, entity: Entity, evidence: Collection[int], name: str
) -> Edit:
    """The chosen evidence goes to the entity of that name, which may be new."""
    with editing_the_graph(project):
        root = root_of(entity.pk)
        named = _named(project, root, name)
        if (named.root_id or named.pk) == root.pk:
            raise RefusedError(_("Give the other entity a name that this one does not have."))
        if not evidence:
            raise RefusedError(_("Tick the evidence that is about the other entity."))
        links = _links_to_group(root, evidence)
        if {pk for pk, *_link in links} != set(evidence):
            raise ConflictError(_("Some of that evidence is no longer this entity’s."))
        is_new = not is_in_use(named)
        move_links(project, [(pk, end, named.pk) for pk, end, _before in links])
        for some in chunks(evidence):
            if Evidence.objects.filter(pk__in=some, fact=None, relation__same_as=False).exists():
                raise RefusedError(_("That would put evidence under a retracted fact."))
        return _record(project, user, Kind.SPLIT, root, named, links=links, other_was_new=is_new)


def keep_apart(project: Project, user: User | None, entity: Entity, other: Entity) -> Edit:
    """They are no longer suggested as duplicates."""
    with editing_the_graph(project):
        return _record(project, user, Kind.KEEP_APART, root_of(entity.pk), root_of(other.pk))


def require_mergeable(
    project: Project, entity: Entity, into: Entity, despite_retractions: bool = False
) -> None:
    """Both are roots."""
    if entity.pk == into.pk:
        raise ConflictError(_("These are one entity already."))
    if entity.type_id != into.type_id:
        raise RefusedError(_("Only entities of one type can be merged."))
    if not despite_retractions and (lost := lost_by_merging(project, entity, into)):
        message = _("Facts that would become the same as a retracted one, and leave the graph: %s.")
        raise RetractedError(message % len(lost))


def move_links(project: Project, moves: Collection[Move]) -> None:
    """Runs inside `writing`. An assertion goes where its evidence goes."""
    for some in chunks(moves):
        for end, entity in {move[1:] for move in some}:
            ids = [move[0] for move in some if move[1:] == (end, entity)]
            Evidence.objects.filter(pk__in=ids).update(**{end: entity})
            Ruling.objects.filter(evidence__in=ids).update(**{end: entity})
        moved = Evidence.objects.filter(pk__in=[move[0] for move in some])
        reclaim_rulings(project, Ruling.objects.filter(evidence__in=moved))
        refile(project, moved)


def _links_to_group(root: Entity, evidence: Collection[int]) -> list[Move]:
    group = set(group_of(root.pk).values_list("pk", flat=True))
    filed = Evidence.objects.filter(~Q(fact=None)).values_list("pk", "head", "tail")
    return [
        (pk, end, entity)
        for some in chunks(evidence)
        for pk, head, tail in filed.filter(pk__in=some)
        for end, entity in (("head", head), ("tail", tail))
        if entity in group
    ]


def _named(project: Project, like: Entity, name: str) -> Entity:
    """The entity of that name and of the same type."""
    if not fold(name) or len(name) > LONGEST_NAME or "\0" in name:
        raise RefusedError(_("Type a name of up to %s characters.") % LONGEST_NAME)
    type_name = project.catalogue.types.by_id[like.type_id].name
    [link] = links_to(project, [types.Entity(name, type_name)])
    return Entity.objects.get(pk=link.entity)


def _adopt(project: Project, root: Entity, named: Entity) -> None:
    if is_in_use(named):
        raise NameTakenError(named.root or named)
    redirect(project, named.pk, root.pk)
    Entity.objects.filter(pk=named.pk).update(listed=True)


def _record(
    project: Project,
    user: User | None,
    kind: Edit.Kind,
    entity: Entity,
    other: Entity | None,
    other_name: str = "",
    **more: Any,
) -> Edit:
    """The entities are as they were read before the edit."""
    names = {"name": entity.name, "other_name": other_name or (other.name if other else "")}
    log(project, user, kind, **names)
    listed = bool(other and other.listed)
    return project.edits.create(
        kind=kind, entity=entity, other=other, other_was_listed=listed, user=user, **names, **more
    )
