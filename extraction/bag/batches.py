"""Instances as tensors: each one's window of tokens, packed without padding."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from extraction.bag.pcnn import piece_numbers
from extraction.bag.settings import BagSettings
from extraction.bag.tokens import Tokens
from extraction.distant.arrays import Ints, starts_of, unroll
from extraction.distant.candidates import Candidates


class Batch(NamedTuple):
    ids: Tensor  # [tokens]
    place_in_word: Tensor  # [tokens]
    from_head: Tensor  # [tokens]: signed distance, 0 inside the mention
    from_tail: Tensor  # [tokens]
    instance: Tensor  # [tokens]
    piece_starts: Tensor  # [instances * pieces]
    types: Tensor  # [instances, 2]: head, tail
    names: Tensor  # [instances, 2]: the id of each mention's last token


@dataclass(frozen=True)
class Batcher:
    candidates: Candidates
    tokens: Tokens
    settings: BagSettings

    def batch(self, instances: Ints, device: torch.device) -> Batch:
        tokens, mentions, table = self.tokens, self.candidates.mentions, self.candidates.instances
        context, pieces = self.settings.context, self.settings.pieces
        pair = np.stack([table.head[instances], table.tail[instances]], axis=1)  # [instances, 2]
        first, last = tokens.mention_first[pair], tokens.mention_last[pair]  # [instances, 2]
        sentence = mentions.sentence[pair[:, 0]]
        start = np.maximum(first.min(axis=1) - context, tokens.sentence_starts[sentence])
        end = np.minimum(last.max(axis=1) + 1 + context, tokens.sentence_starts[sentence + 1])

        instance, place = unroll(end - start)
        row = start[instance] + place  # [tokens]
        distance = row[:, None] - row[:, None].clip(first[instance], last[instance])  # [tokens, 2]
        piece = instance * pieces + piece_numbers(distance, pieces)
        columns = (
            tokens.ids[row],
            tokens.place_in_word[row],
            distance[:, 0],
            distance[:, 1],
            instance,
            starts_of(np.bincount(piece, minlength=len(instances) * pieces)),
            mentions.type[pair],
            tokens.ids[last],
        )
        return Batch(*(torch.as_tensor(c, dtype=torch.long, device=device) for c in columns))
