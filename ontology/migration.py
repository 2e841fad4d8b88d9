"""What a plan means for stored work, in terms of the ids that work holds."""

from collections.abc import Iterable
from typing import Any, Literal

import msgspec

from ontology.labels import Packed
from ontology.plan import Plan, Step

TypeIds = tuple[int, int, int]  # head type, relation, tail type

# `undirected`: it needs a direction, and nobody recorded one. `refiled`: see `Migration`.
Effect = Literal["moved", "removed", "retired", "undirected", "refiled"]


class Migration(msgspec.Struct):
    """Plain data, so that a job can carry it out after the ontology has changed."""

    types: dict[int, int]  # each that is merged, and the one that takes its work
    relations: dict[int, int]
    lost_pairs: set[TypeIds]
    symmetric: set[int]
    made_symmetric: set[int]
    made_directed: set[int]
    refiled: set[int]  # it becomes "same as", or ceases to: no entity is the same as itself
    retired_types: set[int]
    retired_relations: set[int]

    @classmethod
    def of(cls, plan: Plan) -> "Migration":
        steps, before = plan.relation_steps, plan.catalogue.relations
        symmetric = {pk for pk, step in steps.items() if step.relation.symmetric}
        was_symmetric = {term.pk for term in before if term.symmetric}
        pairs = plan.catalogue.all_pair_ids
        return cls(
            types=_merges(plan.types),
            relations=_merges(plan.relations),
            lost_pairs={ids for ids in pairs if plan.renamed(*ids) not in plan.pairs},
            symmetric=symmetric,
            made_symmetric=symmetric - was_symmetric,
            made_directed=was_symmetric - symmetric,
            refiled={t.pk for t in before if t.same_as != steps[t.pk].relation.same_as},
            retired_types=_shelved(plan.types),
            retired_relations=_shelved(plan.relations),
        )

    @property
    def rewrites(self) -> bool:
        return any((self.types, self.relations, self.made_symmetric, self.lost_pairs))

    @property
    def narrows(self) -> bool:
        """Whether labels that were allowed may now not be."""
        return any((self.rewrites, self.made_directed, self.retired_types, self.retired_relations))

    @property
    def may_affect_work(self) -> bool:
        return self.narrows or bool(self.refiled)

    def as_json(self) -> dict[str, Any]:
        """Equal for equal migrations."""
        return dict(msgspec.to_builtins(self, str_keys=True, order="deterministic"))

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Migration":
        return msgspec.convert(stored, cls, str_keys=True)

    def reclaims(self, head: int, relation: int, tail: int) -> bool:
        """Whether a statement, as it was or as it has become, may now be of another fact."""
        types = {*self.types, *self.types.values()}
        relations = {*self.relations, *self.relations.values(), *self.made_symmetric, *self.refiled}
        return head in types or relation in relations or tail in types

    def on_mention(self, entity_type: int) -> set[Effect]:
        tests: dict[Effect, bool] = {
            "moved": entity_type in self.types,
            "retired": entity_type in self.retired_types,
        }
        return {effect for effect, holds in tests.items() if holds}

    def on_triple(self, head: int, relation: int, tail: int) -> set[Effect]:
        if (head, relation, tail) in self.lost_pairs:
            return {"removed"}
        tests: dict[Effect, bool] = {
            "moved": relation in self.relations or relation in self.made_symmetric,
            "retired": relation in self.retired_relations,
            "undirected": relation in self.made_directed,
        }
        own = {effect for effect, holds in tests.items() if holds}
        return own | self.on_mention(head) | self.on_mention(tail)

    def labels(self, packed: Packed | None) -> Packed | None:
        """A triple whose pair is lost leaves, and its mentions stay."""
        if packed is None:
            return None
        old = packed["mentions"]
        moved = [(start, end, self.types.get(kind, kind)) for start, end, kind in old]
        mentions = sorted(set(moved))
        index = {mention: position for position, mention in enumerate(mentions)}
        triples = set()
        for head, relation, tail in packed["triples"]:
            if (old[head][2], relation, old[tail][2]) not in self.lost_pairs:
                ends = [index[moved[head]], index[moved[tail]]]
                first, second = sorted(ends) if relation in self.symmetric else ends
                triples.add((first, self.relations.get(relation, relation), second))
        return {"mentions": list(map(list, mentions)), "triples": list(map(list, sorted(triples)))}


def _merges(steps: Iterable[Step]) -> dict[int, int]:
    return {term.pk: step.sources[0].pk for step in steps for term in step.absorbed}


def _shelved(steps: Iterable[Step]) -> set[int]:
    return {term.pk for step in steps if step.retires or step.left_out for term in step.sources}
