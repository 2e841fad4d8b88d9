"""The types that each stored row holds, and what a migration does to it."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, Literal

from django.db.models import QuerySet

from annotator.models import Evidence, Project
from ontology.labels import Packed
from ontology.migration import Effect, Migration

Work = Literal[
    "annotations", "answers", "verdicts", "facts", "entities", "proposals", "evidence", "rulings"
]

_OWN_TYPES = ("head_type", "relation", "tail_type")
_LINKED_TYPES = ("head__type", "relation", "tail__type")
_COLUMNS: dict[Work, tuple[str, ...]] = {
    "annotations": ("labels", "first_labels"),
    "answers": ("answer",),
    "entities": ("type",),
    "verdicts": _OWN_TYPES,
    "proposals": (*_OWN_TYPES, "verdict"),
    "facts": _LINKED_TYPES,
    "rulings": _LINKED_TYPES,
    "evidence": _LINKED_TYPES,
}


def rows_of(project: Project) -> dict[Work, QuerySet[Any]]:
    return {
        "annotations": project.annotations.all(),
        "answers": project.passages.all(),
        "entities": project.entities.all(),
        "verdicts": project.verdicts.all(),
        "proposals": project.proposals.all(),
        "facts": project.facts.all(),
        "rulings": project.rulings.all(),
        "evidence": Evidence.objects.filter(head__project=project),
    }


class Effects:
    """It notes each type that it comes across."""

    def __init__(self, migration: Migration) -> None:
        self.used_types: set[int] = set()
        self.used_relations: set[int] = set()
        self._migration = migration
        self._on_mention, self._on_triple = cache(self._mention), cache(self._triple)

    def on(self, work: Work, rows: QuerySet[Any]) -> Iterator[tuple[int, set[Effect]]]:
        """For each row, by its id."""
        readers: dict[Work, Callable[..., set[Effect]]] = {
            "annotations": self._on_labels,
            "answers": self._on_labels,
            "entities": self._on_mention,
            "proposals": self._on_proposal,
        }
        read = readers.get(work, self._on_triple)
        for pk, *held in rows.values_list("pk", *_COLUMNS[work]).iterator():
            yield pk, read(*held)

    def _mention(self, entity_type: int) -> set[Effect]:
        self.used_types.add(entity_type)
        return self._migration.on_mention(entity_type)

    def _triple(self, head: int, relation: int, tail: int) -> set[Effect]:
        self.used_types.update((head, tail))
        self.used_relations.add(relation)
        return self._migration.on_triple(head, relation, tail)

    def _on_labels(self, *versions: Packed | None) -> set[Effect]:
        effects: set[Effect] = set()
        for packed in filter(None, versions):
            mentions = packed["mentions"]
            for mention in mentions:
                effects |= self._on_mention(mention[2])
            for head, relation, tail in packed["triples"]:
                effects |= self._on_triple(mentions[head][2], relation, mentions[tail][2])
        return effects

    def _on_proposal(self, head: int, relation: int, tail: int, verdict: int | None) -> set[Effect]:
        """One that waits is nobody's work, and goes as soon as it could not be accepted."""
        if verdict:  # its own types stay in use, even where the reviewer corrected them
            return self._on_triple(head, relation, tail) & {"moved", "removed"}
        effects = self._migration.on_triple(head, relation, tail)
        return {"removed"} if effects - {"moved"} else effects


def affected(project: Project, migration: Migration, work: Work, *by: Effect) -> Sequence[int]:
    found = Effects(migration).on(work, rows_of(project)[work].order_by("pk"))
    return array("q", (pk for pk, effects in found if not effects.isdisjoint(by)))


def reclaimed(project: Project, migration: Migration, work: Work) -> Sequence[int]:
    """The statements that may now be of another fact."""
    rows = rows_of(project)[work].order_by("pk").values_list("pk", *_COLUMNS[work][:3])
    reclaims = cache(migration.reclaims)
    return array("q", (pk for pk, *ids in rows.iterator() if reclaims(*ids)))
