"""From logits to scored triples that the ontology allows."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor

from extraction.joint.network import Logits
from extraction.types import Mention, Schema, Triple

# The pairing already doubts a poor span, so at full weight that doubt would count twice.
_MENTION_WEIGHT = 0.25
_VARIANT_WEIGHT = 0.5
_MOST_RIVALS = 100  # or a lowest score of 0 would take quadratic time


class Explained(NamedTuple):
    """A prediction, and the three figures to which the paper applies its thresholds."""

    triple: Triple
    score: float
    relation: float  # that the text states this relation; 1 without potential relations
    entity: float  # that the less likely of the two is a mention
    pair: float


class Decoder:
    def __init__(self, schema: Schema, device: torch.device) -> None:
        self.schema = schema
        types, relations = schema.entity_types, schema.relations
        self.allowed = torch.tensor(  # [relations, head types, tail types]
            [[[schema.allows(h, r, t) for t in types] for h in types] for r in relations],
            dtype=torch.float,
            device=device,
        )
        self.symmetric = torch.tensor([r in schema.symmetric for r in relations], device=device)

    def __call__(self, logits: Logits, min_score: float) -> list[list[Explained]]:
        types = logits.types.softmax(-1)  # [batch, candidates, types]
        pairs = logits.pairs.sigmoid()
        pairs = torch.where(self.symmetric, (pairs + pairs.transpose(1, 2)) / 2, pairs)
        stated = torch.ones_like(pairs[:, 0, 0])
        if logits.relations is not None:
            stated = logits.relations.sigmoid()
        scores = self._scores(logits, types, pairs * stated[:, None, None])
        rows, heads, tails, relations = kept = ((scores >= min_score) & (scores > 0)).nonzero(
            as_tuple=True
        )
        type_pairs = types[rows, heads, :, None] * types[rows, tails, None, :]
        best_types = (type_pairs * self.allowed[relations]).flatten(1).argmax(1)

        entities = logits.candidates.log_probabilities.exp() * _whole(logits)
        weaker = entities[rows, heads].minimum(entities[rows, tails])
        figures = torch.stack([scores[kept], stated[rows, relations], weaker, pairs[kept]], 1)

        spans = logits.candidates.spans.tolist()
        names = self.schema.entity_types

        def mention(row: int, candidate: int, type_index: int) -> Mention:
            first, last = spans[row][candidate]
            return Mention(first, last + 1, names[type_index])

        found: list[list[Explained]] = [[] for _ in spans]
        columns = (column.tolist() for column in (*kept, best_types, figures))
        for row, head, tail, relation, type_pair, beliefs in zip(*columns, strict=True):
            head_type, tail_type = divmod(type_pair, len(names))
            triple = Triple(
                mention(row, head, head_type),
                self.schema.relations[relation],
                mention(row, tail, tail_type),
            )
            if self.schema.canonical(triple) == triple:
                found[row].append(Explained(triple, *beliefs))
        return [[t for t in demote_variants(row) if t.score >= min_score] for row in found]

    def _scores(self, logits: Logits, types: Tensor, pairs: Tensor) -> Tensor:
        """The product of every head's belief: [batch, heads, tails, relations]."""
        mentions = (logits.candidates.log_probabilities * _MENTION_WEIGHT).exp() * _whole(logits)
        both = mentions[:, :, None] * mentions[:, None, :] * logits.candidates.pairs
        well_typed = torch.einsum("bhx,rxy,bty->bhtr", types, self.allowed, types)
        return (pairs * both[..., None] * well_typed).clamp(max=1)


def _whole(logits: Logits) -> Tensor | float:
    return 1.0 if logits.whole is None else logits.whole.sigmoid()


def demote_variants(found: list[Explained]) -> Iterator[Explained]:
    """Of triples that differ only in where their mentions end, usually one is right."""
    better: dict[str, list[Triple]] = defaultdict(list)
    for explained in sorted(found, key=lambda t: (-t.score, t.triple)):
        head, relation, tail = explained.triple
        rivals = better[relation][:_MOST_RIVALS]
        is_variant = any(head.overlaps(t.head) and tail.overlaps(t.tail) for t in rivals)
        better[relation].append(explained.triple)
        yield explained._replace(score=explained.score * (_VARIANT_WEIGHT if is_variant else 1))
