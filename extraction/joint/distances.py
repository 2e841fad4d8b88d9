"""Distances in characters, as embeddings."""

import torch
from torch import Tensor, nn

_BUCKETS = 24


class DistanceEmbedding(nn.Module):
    """A vector for each signed distance, with wider buckets further out.

    Each is its nearer neighbour's plus a learned step, so a rare distance starts out right.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.steps = nn.Parameter(torch.randn(2, _BUCKETS, width) * 0.1)

    def forward(self, distances: Tensor) -> Tensor:
        behind, ahead = self.steps.cumsum(1)
        table = torch.cat([behind.flip(0), torch.zeros_like(ahead[:1]), ahead])
        lengths = distances.abs()
        buckets = torch.minimum(lengths, (4 * lengths.log1p()).long()).clamp(max=_BUCKETS)
        return nn.functional.embedding(_BUCKETS + distances.sign() * buckets, table)
