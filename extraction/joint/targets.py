"""What people have said of each window, as tensors. Unknown is not false."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from extraction.distant.arrays import Flags
from extraction.types import Additions, Example, Schema

TRUE, FALSE, UNKNOWN = 1, 0, -1


class Targets(NamedTuple):
    """A span is `marked` if it is labelled, or is an end of a rejected triple."""

    spans: Tensor  # [batch, marked, 2]: first and last character
    has_span: Tensor  # [batch, marked]
    types: Tensor  # [batch, marked]: UNKNOWN unless labelled
    pairs: Tensor  # [batch, marked, marked, relations]: TRUE, FALSE or UNKNOWN
    complete: Tensor  # [batch]
    added_types: Tensor  # [batch, types]: since the window was completed
    added_kinds: Tensor  # [batch, head type, tail type, relations]

    @classmethod
    def of(cls, examples: Sequence[Example], schema: Schema, device: torch.device) -> "Targets":
        marked = [_marked_spans(example) for example in examples]
        shape = (len(examples), max(1, *map(len, marked)))
        spans = torch.zeros(*shape, 2, dtype=torch.long).numpy()
        types = torch.full(shape, UNKNOWN).numpy()
        pairs = torch.full((*shape, shape[1], len(schema.relations)), UNKNOWN).numpy()
        for row, (example, slots) in enumerate(zip(examples, marked, strict=True)):
            for (start, end), slot in slots.items():
                spans[row, slot] = start, end - 1
            for mention in sorted(example.labels.mentions):
                types[row, slots[mention[:2]]] = schema.entity_types.index(mention.type)
            for truth, triples in ((FALSE, example.rejected), (TRUE, example.labels.triples)):
                for head, relation, tail in triples:
                    ends = slots[head[:2]], slots[tail[:2]]
                    for pair in (ends, ends[::-1]) if relation in schema.symmetric else (ends,):
                        pairs[row, *pair, schema.relations.index(relation)] = truth
        has_span = [[slot < len(slots) for slot in range(shape[1])] for slots in marked]
        complete = [example.complete for example in examples]
        added = zip(*(_flags(example.additions, schema) for example in examples), strict=True)
        columns = (spans, has_span, types, pairs, complete, *map(np.stack, added))
        return cls(*(torch.as_tensor(column, device=device) for column in columns))

    def loss(
        self, logits: Tensor, true: Tensor, counted: Tensor, false: Tensor | bool = False
    ) -> Tensor:
        """Summed binary cross-entropy. What is not `true` is false only where someone said so."""
        complete = self.complete.view(-1, *[1] * (logits.dim() - 1))
        losses = binary_cross_entropy_with_logits(logits.float(), true.float(), reduction="none")
        return (losses * (counted & (complete | true | false))).sum()


def span_grid(spans: Tensor, chosen: Tensor, characters: int) -> Tensor:
    """The chosen spans as flags: [batch, first character, last character]."""
    grid = chosen.new_zeros(len(chosen), characters, characters)
    rows, slots = chosen.nonzero(as_tuple=True)
    grid[rows, spans[rows, slots, 0], spans[rows, slots, 1]] = True
    return grid


def _flags(additions: Additions, schema: Schema) -> tuple[Flags, Flags]:
    types, relations = schema.entity_types, schema.relations
    kinds = np.zeros((len(types), len(types), len(relations)), dtype=bool)
    for head, relation, tail in additions.kinds:
        kinds[types.index(head), types.index(tail), relations.index(relation)] = True
    return np.array([name in additions.types for name in types]), kinds


def _marked_spans(example: Example) -> dict[tuple[int, int], int]:
    rejected_ends = (end for triple in example.rejected for end in (triple.head, triple.tail))
    spans = {mention[:2] for mention in (*example.labels.mentions, *rejected_ends)}
    return {span: slot for slot, span in enumerate(sorted(spans))}
