"""From logits to scored triples that the ontology allows."""

import torch
from torch import Tensor

from extraction.joint.network import Logits
from extraction.types import Mention, Prediction, Schema, Triple

# The pairing already doubts a poor span, so at full weight that doubt would count twice.
_MENTION_WEIGHT = 0.25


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

    def __call__(self, logits: Logits, min_score: float) -> list[list[Prediction]]:
        types = logits.types.softmax(-1)  # [batch, candidates, types]
        scores = self._scores(logits, types)
        rows, heads, tails, relations = kept = ((scores >= min_score) & (scores > 0)).nonzero(
            as_tuple=True
        )
        type_pairs = types[rows, heads, :, None] * types[rows, tails, None, :]
        best_types = (type_pairs * self.allowed[relations]).flatten(1).argmax(1)

        spans = logits.candidates.spans.tolist()
        names = self.schema.entity_types

        def mention(row: int, candidate: int, type_index: int) -> Mention:
            first, last = spans[row][candidate]
            return Mention(first, last + 1, names[type_index])

        found: list[list[Prediction]] = [[] for _ in spans]
        columns = (column.tolist() for column in (*kept, best_types, scores[kept]))
        for row, head, tail, relation, type_pair, score in zip(*columns, strict=True):
            head_type, tail_type = divmod(type_pair, len(names))
            triple = Triple(
                mention(row, head, head_type),
                self.schema.relations[relation],
                mention(row, tail, tail_type),
            )
            if self.schema.canonical(triple) == triple:
                found[row].append(Prediction(triple, score))
        return found

    def _scores(self, logits: Logits, types: Tensor) -> Tensor:
        """The product of every head's belief: [batch, heads, tails, relations]."""
        pairs = logits.pairs.sigmoid()
        pairs = torch.where(self.symmetric, (pairs + pairs.transpose(1, 2)) / 2, pairs)
        mentions = (logits.candidates.log_probabilities * _MENTION_WEIGHT).exp()
        if logits.whole is not None:
            mentions = mentions * logits.whole.sigmoid()
        both = mentions[:, :, None] * mentions[:, None, :] * logits.candidates.pairs
        well_typed = torch.einsum("bhx,rxy,bty->bhtr", types, self.allowed, types)
        scores = pairs * both[..., None] * well_typed
        if logits.relations is not None:
            scores = scores * logits.relations.sigmoid()[:, None, None]
        return scores.clamp(max=1)
