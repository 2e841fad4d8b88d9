"""A training's losses as a few dozen points."""

from collections.abc import Callable

import torch
from torch import Tensor

_POINTS = 60

OnLoss = Callable[[float], None]  # gets the mean of each stretch of steps


class LossCurve:
    def __init__(self, on_loss: OnLoss | None) -> None:
        self._on_loss, self._reached = on_loss, 0
        self._stretch: list[Tensor] = []  # reading each loss as it comes would make a GPU wait

    def add(self, loss: Tensor, done: float) -> None:
        """`done` is the share of the training so far."""
        if self._on_loss is None:
            return
        self._stretch.append(loss.detach())
        if int(done * _POINTS) > self._reached:
            self._reached = int(done * _POINTS)
            self._on_loss(torch.stack(self._stretch).mean().item())
            self._stretch.clear()
