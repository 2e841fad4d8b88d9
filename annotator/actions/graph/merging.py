"""A merge is a redirect. These run inside `writing`."""

from collections.abc import Sequence

from django.db.models import Q

from annotator.actions.graph.filing import follow_entities
from annotator.actions.graph.linking import links_to
from annotator.models import Entity, Project
from extraction import types


def redirect(project: Project, root: int, into: int) -> None:
    """Both are roots, of one type."""
    group = Entity.objects.filter(Q(pk=root) | Q(root=root))
    moved = list(group.values_list("pk", flat=True))
    group.update(root=into)
    Entity.objects.filter(pk=root).update(merged_into=into)
    follow_entities(project, Entity.objects.filter(pk__in=moved))


def add_aliases(project: Project, pairs: Sequence[tuple[types.Entity, str]]) -> list[bool]:
    """For each (entity, alias): whether it holds now. One that is another's alias is left so."""
    outcomes = []
    for entity, spelling in pairs:
        main, alias = links_to(project, [entity, types.Entity(spelling, entity.type)])
        is_free = alias.root == alias.entity
        if is_free and alias.root != main.root:
            redirect(project, alias.root, main.root)
        outcomes.append(is_free or alias.root == main.root)
    return outcomes
