"""One ontology in memory, to look types up by id, by name or by any spelling."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Generic, TypeVar
from uuid import UUID

from extraction.text.names import fold
from extraction.types import Schema
from ontology.models import AllowedPair, Edition, EntityType, Ontology, RelationType, Term

Kind = TypeVar("Kind", EntityType, RelationType)


class Terms(Generic[Kind]):
    """The types of one kind that work may hold, retired ones included."""

    def __init__(self, rows: Iterable[Kind]) -> None:
        stored = {term.pk: term for term in rows}
        # Any id that was ever given out. A merged type's leads to the one that took its work.
        self.by_id: dict[int, Kind] = {
            pk: stored[term.merged_into_id or pk] for pk, term in stored.items()
        }
        self.by_name: dict[str, Kind] = {
            term.name: term for term in stored.values() if term.status != Term.Status.REMOVED
        }
        self.active: list[Kind] = [term for term in self if not term.retired]
        self.retired: list[Kind] = [term for term in self if term.retired]
        ranked = self.retired + self.active  # a later one wins a spelling that both have
        self._by_spelling: dict[str, Kind] = {
            **{fold(name): term for term in ranked for name in term.former_names},
            **{fold(label): t for t in ranked for label in (t.label_en, t.label_zh) if label},
            **{fold(term.name): term for term in self},
        }

    def __iter__(self) -> Iterator[Kind]:
        return iter(self.by_name.values())

    def __len__(self) -> int:
        return len(self.by_name)

    def find(self, spelling: str) -> Kind | None:
        """By its name, either label or a former name, whatever the case or width."""
        return self.by_name.get(spelling) or self._by_spelling.get(fold(spelling))


class Catalogue:
    """`schema` and `pair_ids` are what new labels may use."""

    def __init__(self, ontology_id: int) -> None:
        self.edition = Edition.objects.filter(ontology=ontology_id, number__gte=0).count()
        # Pairs first: a type's row is never deleted, so none of them can then be missing.
        rows = AllowedPair.objects.filter(relation__ontology=ontology_id).order_by("id")
        self.all_pair_ids = list(rows.values_list("head", "relation", "tail"))
        self.types = Terms(EntityType.objects.filter(ontology=ontology_id))
        self.relations = Terms(RelationType.objects.filter(ontology=ontology_id))
        types = {term.pk: term.name for term in self.types.active}
        edges = {term.pk: term.name for term in self.relations.active if not term.negative}
        self.pair_ids = [
            (h, r, t) for h, r, t in self.all_pair_ids if h in types and r in edges and t in types
        ]
        pairs: dict[str, set[tuple[str, str]]] = {name: set() for name in edges.values()}
        for head, relation, tail in self.pair_ids:
            pairs[edges[relation]].add((types[head], types[tail]))
        self.schema = Schema(
            entity_types=tuple(types.values()),
            pairs={name: frozenset(allowed) for name, allowed in pairs.items()},
            symmetric=frozenset(r.name for r in self.relations if r.symmetric),
        )


def catalogue_of(ontology: Ontology) -> Catalogue:
    return _cached(ontology.pk, ontology.revision)


@lru_cache(maxsize=64)
def _cached(ontology_id: int, revision: UUID) -> Catalogue:
    return Catalogue(ontology_id)
