"""The training loop."""

import numpy as np
import torch

from extraction.bag.batches import Batcher
from extraction.bag.lessons import Lessons
from extraction.bag.loss import loss
from extraction.bag.network import Ensemble
from extraction.distant.arrays import Flags
from extraction.distant.watch import Watch
from extraction.loss_curve import LossCurve, OnLoss

_WARM_UP = 0.1


class Fitting:
    """One schedule of epochs, which can pause while the held-out bags are scored."""

    def __init__(
        self,
        ensemble: Ensemble,
        batcher: Batcher,
        lessons: Lessons,
        watch: Watch,
        on_loss: OnLoss | None,
    ) -> None:
        self._ensemble, self._batcher, self._lessons = ensemble, batcher, lessons
        self._watch, self._curve = watch, LossCurve(on_loss)
        self._settings = settings = batcher.settings
        self._random = np.random.default_rng(settings.seed)
        self._optimisers = [
            torch.optim.Adam(network.parameters(), weight_decay=settings.l2, fused=True)
            for network in ensemble.members
        ]
        self._epochs_done = 0

    def run(self, epochs: int, usable: Flags) -> None:
        """Learns from the usable lessons only."""
        members = self._ensemble.members
        self._ensemble.train()
        for _ in range(epochs):
            for member in range(len(members)):
                self._epoch(member, usable)
            self._epochs_done += 1
        self._ensemble.eval()
        self._watch(self._epochs_done / self._settings.epochs)

    def _epoch(self, member: int, usable: Flags) -> None:
        settings = self._settings
        network, optimiser = self._ensemble.members[member], self._optimisers[member]
        steps = self._lessons.epoch(usable, settings, self._random)
        # A small corpus is read several times an epoch, or the optimiser would hardly move.
        while len(steps) * settings.epochs < settings.fewest_steps:
            steps += self._lessons.epoch(usable, settings, self._random)
        for index, step in enumerate(steps):
            share = (index + 0.5) / len(steps)
            of_all = (self._epochs_done + (member + share) / settings.members) / settings.epochs
            self._watch(of_all)
            done = (self._epochs_done + share) / settings.epochs
            rate = min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
            optimiser.param_groups[0]["lr"] = settings.learning_rate * rate
            optimiser.zero_grad()
            batch = self._batcher.batch(step.instances, network.allowed.device)
            cost = loss(network, batch, step)
            torch.autograd.backward(cost)
            self._curve.add(cost, of_all)
            optimiser.step()
