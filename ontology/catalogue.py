"""One ontology in memory, to look types up by id, by name or by any spelling."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar
from uuid import UUID

from extraction.text.names import fold
from extraction.types import Schema
from ontology.models import AllowedPair, EntityType, Ontology, RelationType

Kind = TypeVar("Kind", EntityType, RelationType)


class Terms(Generic[Kind]):
    def __init__(self, terms: Iterable[Kind]) -> None:
        self.by_id: dict[int, Kind] = {term.pk: term for term in terms}
        self.by_name: dict[str, Kind] = {term.name: term for term in self}
        self._by_spelling: dict[str, Kind] = {
            **{fold(label): t for t in self for label in (t.label_en, t.label_zh) if label},
            **{fold(term.name): term for term in self},
        }

    def __iter__(self) -> Iterator[Kind]:
        return iter(self.by_id.values())

    def __len__(self) -> int:
        return len(self.by_id)

    def find(self, spelling: str) -> Kind | None:
        """By its name or either label, whatever the case or width."""
        return self.by_name.get(spelling) or self._by_spelling.get(fold(spelling))


class Catalogue:
    def __init__(self, ontology_id: int) -> None:
        # Pairs first: types are only ever added, so none of them can then be missing.
        pairs = AllowedPair.objects.filter(relation__ontology=ontology_id)
        self.pair_ids = list(pairs.order_by("id").values_list("head", "relation", "tail"))
        self.types = Terms(EntityType.objects.filter(ontology=ontology_id))
        self.relations = Terms(RelationType.objects.filter(ontology=ontology_id))
        self.schema = Schema(
            entity_types=tuple(self.types.by_name),
            pairs={r.name: self._pairs_of(r) for r in self.relations if not r.negative},
            symmetric=frozenset(r.name for r in self.relations if r.symmetric),
        )

    def _pairs_of(self, relation: RelationType) -> frozenset[tuple[str, str]]:
        return frozenset(
            (self.types.by_id[head].name, self.types.by_id[tail].name)
            for head, relation_id, tail in self.pair_ids
            if relation_id == relation.pk
        )


def catalogue_of(ontology: Ontology) -> Catalogue:
    return _cached(ontology.pk, ontology.revision)


@lru_cache(maxsize=64)
def _cached(ontology_id: int, revision: UUID) -> Catalogue:
    return Catalogue(ontology_id)
