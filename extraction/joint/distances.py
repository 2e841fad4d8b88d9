"""Distances in characters, as embeddings."""

import torch
from torch import Tensor, nn

_BUCKETS = 28


class DistanceEmbedding(nn.Embedding):
    """One vector for each short signed distance; longer ones share theirs."""

    def __init__(self, width: int) -> None:
        super().__init__(2 * _BUCKETS + 1, width)
        nn.init.normal_(self.weight, std=0.1)

    def forward(self, distances: Tensor) -> Tensor:
        lengths = distances.abs()
        buckets = torch.minimum(lengths, (4 * lengths.log1p()).long()).clamp(max=_BUCKETS)
        return super().forward(_BUCKETS + distances.sign() * buckets)
