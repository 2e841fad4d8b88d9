"""Windows of text as padded tensors."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from extraction.joint.tokens import Tokens

_CHARACTERS_PER_BATCH = 2048


class Inputs(NamedTuple):
    ids: Tensor  # [batch, tokens]
    has_token: Tensor  # [batch, tokens]
    owners: Tensor  # [batch, characters]
    places: Tensor  # [batch, characters, 2]
    has_character: Tensor  # [batch, characters]
    hints: Tensor | None  # [batch, tokens, hints]: from the lexicon

    @classmethod
    def of(
        cls, rows: Sequence[Tokens], device: torch.device, hints: Sequence[Tensor] = ()
    ) -> "Inputs":
        def padded(lists: Sequence[Sequence[object]]) -> Tensor:
            tensors = [torch.from_numpy(np.array(row)) for row in lists]  # faster than torch.tensor
            return pad_sequence(tensors, batch_first=True).to(device)

        return cls(
            padded([row.ids for row in rows]),
            padded([[True] * len(row.ids) for row in rows]),
            padded([row.owners for row in rows]),
            padded([row.places for row in rows]),
            padded([[True] * len(row.owners) for row in rows]),
            pad_sequence(list(hints), batch_first=True).to(device) if hints else None,
        )


def by_length(rows: Sequence[Tokens]) -> Iterator[list[int]]:
    """Indices in batches of like length, so that little time goes on padding."""
    order = sorted(range(len(rows)), key=lambda index: -len(rows[index].owners))
    done = 0
    while done < len(order):
        size = max(1, _CHARACTERS_PER_BATCH // len(rows[order[done]].owners))
        yield order[done : done + size]
        done += size
