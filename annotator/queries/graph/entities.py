from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from annotator.models import Edit, Entity, Evidence, Project, Ruling
from annotator.models.graph import key_of
from annotator.queries.paging import FEW
from annotator.queries.text import holds

KNOWN = Q(degree__gt=0) | Q(root__isnull=False) | Q(listed=True)  # the rest have lost their facts


class Hit(NamedTuple):
    entity: Entity
    alias: str  # that it was found by, if its name does not hold the text


def access_entity(project: Project, entity_id: int) -> Entity:
    """An alias gives the entity that it stands for."""
    entity = access_name(project, entity_id)
    return entity.root or entity


def access_name(project: Project, entity_id: int) -> Entity:
    return get_object_or_404(project.entities.select_related("root"), pk=entity_id)


def access_edit(project: Project, edit_id: int) -> Edit:
    return get_object_or_404(project.edits, pk=edit_id)


def root_of(entity_id: int) -> Entity:
    """As it is now."""
    entity = Entity.objects.select_related("root").get(pk=entity_id)
    return entity.root or entity


def group_of(root: int) -> QuerySet[Entity]:
    return Entity.objects.filter(Q(pk=root) | Q(root=root))


def in_graph(project: Project) -> QuerySet[Entity]:
    return project.entities.filter(degree__gt=0)


def aliases_of(entity: Entity) -> list[Entity]:
    """Its other names, by their `spelling`. After a renaming, its own row is among them."""
    return list(group_of(entity.pk).exclude(key=key_of(entity.name)).order_by("pk"))


def edits_of(project: Project, entity: Entity | None = None) -> QuerySet[Edit]:
    edits = project.edits.select_related("user").order_by("-pk")
    if entity is None:
        return edits
    group = group_of(entity.pk).values("pk")
    return edits.filter(Q(entity__in=group) | Q(other__in=group))


def is_in_use(entity: Entity) -> bool:
    """Whether the name is more than a row: something is said of it, or it is part of a merge."""
    named = Q(head=entity) | Q(tail=entity)
    return (
        entity.root_id is not None
        or entity.aliases.exists()
        or Evidence.objects.filter(named).exists()
        or Ruling.objects.filter(named).exists()
    )


def named_with(project: Project, text: str) -> QuerySet[Entity]:
    """Entities and aliases whose name holds the text, whatever its width, case and spacing."""
    return project.entities.filter(holds("key", key_of(text)))


@dataclass(frozen=True)
class Named:
    """The entities whose name, or one of whose aliases, holds the text."""

    project: Project
    text: str

    @cached_property
    def few(self) -> list[int] | None:
        """Their ids, unless there are many."""
        roots = named_with(self.project, self.text).values_list(Coalesce("root", "pk"), flat=True)
        return ids if len(ids := list(roots[: FEW + 1])) <= FEW else None

    def at(self, path: str) -> Q:
        """A condition that is quick to try on one row, which `path` leads from to the entity."""
        if self.few is not None:
            return Q((f"{path}__in", self.few))
        key = key_of(self.text)
        aliases = Entity.objects.filter(holds("key", key), root=OuterRef(path))
        return holds("key" if path == "pk" else f"{path}__key", key) | Q(Exists(aliases))


def search(project: Project, text: str, most: int = 50, type_id: int | None = None) -> list[Hit]:
    """Whole names first, then the best connected."""
    key = key_of(text)
    if not key:
        return []
    known = KNOWN & Q(type=type_id) if type_id else KNOWN
    whole = project.entities.filter(key=key).values("pk")
    ids = list(Entity.objects.filter(known, pk__in=whole).values_list("pk", flat=True))
    parts = named_with(project, text).filter(known).order_by("-degree", "key")
    ids += parts.values_list("pk", flat=True)[:most]
    found = Entity.objects.select_related("root").in_bulk(ids)
    hits: dict[int, Hit] = {}
    for entity in sorted(
        found.values(), key=lambda e: (e.key != key, -(e.root or e).degree, e.key)
    ):
        root = entity.root or entity
        hits.setdefault(root.pk, Hit(root, "" if key in key_of(root.name) else entity.spelling))
    return list(hits.values())[:most]
