"""Entities by a part of their name, whatever its width, case and spacing."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce

from annotator.models import Entity, NameBlock, Project
from annotator.models.graph import key_of
from annotator.queries.graph.entities import KNOWN
from annotator.queries.paging import FEW
from annotator.queries.text import holds


class Hit(NamedTuple):
    entity: Entity
    alias: str  # that it was found by, if its name does not hold the text


@dataclass(frozen=True)
class Named:
    """The entities whose name, or one of whose aliases, holds the text."""

    project: Project
    text: str

    @cached_property
    def _ids(self) -> list[int] | None:
        """Of the names themselves, unless there are many."""
        part, ids = key_of(self.text), list[int]()
        blocks = NameBlock.objects.filter(holds("keys", part), project=self.project)
        for block in blocks.values_list("ids", "keys")[: FEW + 1]:
            names = zip(*(column.split(" ") for column in block), strict=True)
            ids += (int(pk) for pk, key in names if part in key)
            if len(ids) > FEW:
                return None
        return ids

    @property
    def names(self) -> QuerySet[Entity]:
        """Entities and aliases."""
        if not key_of(self.text):
            return self.project.entities.all()
        if self._ids is None:
            return self.project.entities.filter(holds("key", key_of(self.text)))
        return Entity.objects.filter(pk__in=self._ids)

    @cached_property
    def few(self) -> list[int] | None:
        """The roots' ids, unless there are many."""
        if not key_of(self.text) or self._ids is None:
            return None
        return list(self.names.values_list(Coalesce("root", "pk"), flat=True))

    def at(self, path: str) -> Q:
        """A condition that is quick to try on one row, which `path` leads from to the entity."""
        if self.few is not None:
            return Q((f"{path}__in", self.few))
        key = key_of(self.text)
        aliases = Entity.objects.filter(holds("key", key), root=OuterRef(path), root__isnull=False)
        return holds("key" if path == "pk" else f"{path}__key", key) | Q(Exists(aliases))


def search(project: Project, text: str, most: int = 50, type_id: int | None = None) -> list[Hit]:
    """Whole names first, then the best connected."""
    key = key_of(text)
    if not key:
        return []
    known = KNOWN & Q(type=type_id) if type_id else KNOWN
    whole = project.entities.filter(key=key).values("pk")
    ids = list(Entity.objects.filter(known, pk__in=whole).values_list("pk", flat=True))
    parts = Named(project, text).names.filter(known).order_by("-degree", "key")
    ids += parts.values_list("pk", flat=True)[:most]
    found = Entity.objects.select_related("root").in_bulk(ids)
    hits: dict[int, Hit] = {}
    for entity in sorted(
        found.values(), key=lambda e: (e.key != key, -(e.root or e).degree, e.key)
    ):
        root = entity.root or entity
        hits.setdefault(root.pk, Hit(root, "" if key in key_of(root.name) else entity.spelling))
    return list(hits.values())[:most]
