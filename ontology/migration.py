"""What a plan means for stored work, in terms of the ids that work holds."""

from collections.abc import Iterable
from typing import Literal

from ontology.labels import Packed
from ontology.plan import Plan, Step

TypeIds = tuple[int, int, int]  # head type, relation, tail type

# `undirected`: it needs a direction, and nobody recorded one.
Effect = Literal["moved", "removed", "retired", "undirected"]


class Migration:
    def __init__(self, plan: Plan) -> None:
        self.types, self.relations = _merges(plan.types), _merges(plan.relations)
        self.lost_pairs = {
            ids for ids in plan.catalogue.all_pair_ids if plan.renamed(*ids) not in plan.pairs
        }
        steps, before = plan.relation_steps, plan.catalogue.relations
        self.symmetric = {pk for pk, step in steps.items() if step.relation.symmetric}
        self.made_symmetric = self.symmetric - {term.pk for term in before if term.symmetric}
        self.made_directed = {term.pk for term in before if term.symmetric} - self.symmetric
        # Their facts are worked out again, since no entity is the same as itself.
        self.refiled = {t.pk for t in before if t.same_as != steps[t.pk].relation.same_as}
        self.retired_types = _shelved(plan.types)
        self.retired_relations = _shelved(plan.relations)

    @property
    def narrows(self) -> bool:
        """Whether any work could be affected, so that it has to be looked through."""
        relations = self.relations, self.made_symmetric, self.made_directed, self.retired_relations
        return any((self.types, self.retired_types, self.lost_pairs, *relations))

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
