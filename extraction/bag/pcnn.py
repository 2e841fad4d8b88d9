"""The piecewise convolution (section 4.1.3, Eq. 2 and 3), over packed tokens."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from extraction.distant.arrays import Ints


def piece_numbers(distance: Ints, pieces: int) -> Ints:
    """Each token's piece, from its signed distances [tokens, 2] to the two mentions.

    Three pieces end with the first mention, the second and the window. Five are the two
    mentions and what lies before, between and after them.
    """
    passed, reached = (distance > 0).sum(axis=1), (distance >= 0).sum(axis=1)
    numbers: Ints = {1: np.zeros_like(passed), 3: passed, 5: passed + reached}[pieces]
    return numbers


def piecewise_max(features: Tensor, piece_starts: Tensor) -> Tensor:
    """Eq. 3: [tokens, filters] to [pieces, filters]. An empty piece gives zeros."""
    rows = torch.arange(len(features), device=features.device)
    return functional.embedding_bag(rows, features, piece_starts, mode="max")


class PiecewiseConvolution(nn.Module):
    def __init__(self, input_size: int, filters: int, window: int, pieces: int) -> None:
        super().__init__()
        self.window = window
        self.output_size = filters * pieces
        self.filters = nn.Linear(input_size * window, filters)

    def forward(self, vectors: Tensor, instance: Tensor, piece_starts: Tensor) -> Tensor:
        features = self.filters(self._windows(vectors, instance))  # [tokens, filters], Eq. 2
        # ReLU commutes with the maximum, and is cheaper after it.
        pooled = piecewise_max(features, piece_starts).relu()
        return pooled.view(-1, self.output_size)  # [instances, pieces * filters]

    def _windows(self, vectors: Tensor, instance: Tensor) -> Tensor:
        """[tokens, window * size]. A neighbour that belongs to another instance reads as zeros."""
        count, device = len(vectors), vectors.device
        shifts = torch.arange(self.window, device=device) - self.window // 2
        rows = torch.arange(count, device=device)[:, None] + shifts  # [tokens, window]
        own = (rows >= 0) & (rows < count) & (instance[rows % count] == instance[:, None])
        with_zeros = functional.pad(vectors, (0, 0, 0, 1))
        return with_zeros.index_select(0, rows.where(own, count).flatten()).view(count, -1)
