"""An edit can be undone in any order, unless a later one has changed the very same thing."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, log
from annotator.actions.graph.edits import move_links, require_mergeable
from annotator.actions.graph.merging import redirect, release
from annotator.actions.jobs.catching_up import editing_the_graph
from annotator.models import Edit, Entity, Evidence, Project
from annotator.models.bulk import chunks
from annotator.models.graph import key_of
from annotator.queries.graph.entities import group_of, is_in_use, root_of


def undo(project: Project, user: User | None, edit: Edit) -> None:
    with editing_the_graph(project):
        edit = project.edits.get(pk=edit.pk)
        if edit.undone:
            return
        _UNDO[edit.kind](project, edit, edit.other or edit.entity)
        project.edits.filter(pk=edit.pk).update(undone=True)
        log(project, user, "undo_edit", kind=edit.kind, name=edit.name, other_name=edit.other_name)


def _rename(project: Project, edit: Edit, alias: Entity) -> None:
    _require(edit.entity.name == edit.other_name)
    if alias.merged_into_id == edit.entity_id:
        _merge(project, edit, alias)
    _restore_name(edit)


def _merge(project: Project, edit: Edit, alias: Entity) -> None:
    _require(alias.merged_into_id == edit.entity_id)
    release(project, alias)
    if edit.kind != Edit.Kind.MERGE:
        Entity.objects.filter(pk=alias.pk).update(listed=edit.other_was_listed)


def _removal(project: Project, edit: Edit, alias: Entity) -> None:
    _require(alias.root_id is None)
    require_mergeable(project, alias, root_of(edit.entity_id))
    redirect(project, alias.pk, edit.entity_id)
    Entity.objects.filter(pk=alias.pk).update(listed=edit.other_was_listed)
    if edit.entity.name == edit.entity.spelling:  # it may have lost its name with the alias
        _restore_name(edit)


def _split(project: Project, edit: Edit, other: Entity) -> None:
    """What a new entity has gained since, such as a retraction, is merged back as well."""
    if edit.other_was_new:
        later = project.edits.filter(Q(entity=other) | Q(other=other), pk__gt=edit.pk, undone=False)
        _require(not later.exclude(kind=Edit.Kind.KEEP_APART).exists())
        _require(other.root_id is None and not other.aliases.exists())
    earlier = {link[2] for link in edit.links}  # merging two types may have removed one
    _require(Entity.objects.filter(pk__in=earlier).count() == len(earlier))
    for some in chunks(edit.links):
        now = Evidence.objects.in_bulk([link[0] for link in some])
        links = [link for link in some if link[0] in now]
        _require(all(getattr(now[pk], f"{end}_id") == other.pk for pk, end, _before in links))
        move_links(project, [(pk, end, before) for pk, end, before in links])
    root = root_of(edit.entity_id)
    if edit.other_was_new and root.pk != other.pk and is_in_use(other):
        redirect(project, other.pk, root.pk)


def _restore_name(edit: Edit) -> None:
    is_its_own = group_of(root_of(edit.entity_id).pk).filter(key=key_of(edit.name)).exists()
    name = edit.name if is_its_own else edit.entity.spelling
    Entity.objects.filter(pk=edit.entity_id).update(name=name)


def _require(unchanged: bool) -> None:
    if not unchanged:
        raise ConflictError(_("A later edit has changed this. Undo that one first."))


_UNDO: dict[str, Callable[[Project, Edit, Entity], None]] = {
    Edit.Kind.RENAME: _rename,
    Edit.Kind.ADD_ALIAS: _merge,
    Edit.Kind.MERGE: _merge,
    Edit.Kind.REMOVE_ALIAS: _removal,
    Edit.Kind.SPLIT: _split,
    Edit.Kind.KEEP_APART: lambda *_: None,
}
