"""The training loop."""

import random
from collections.abc import Iterator, Sequence

import torch
from torch.nn.utils.rnn import pad_sequence

from extraction.joint.batches import all_batches
from extraction.joint.encoder import Encode
from extraction.joint.inputs import Inputs
from extraction.joint.lessons import Lesson, Swapper
from extraction.joint.loss import joint_loss
from extraction.joint.network import Head, Network
from extraction.joint.optimiser import Optimiser
from extraction.joint.settings import CONTINUING_SHARE, JointSettings
from extraction.joint.targets import Targets
from extraction.loss_curve import LossCurve, OnLoss
from extraction.types import Progress, Schema

_SWAPPING_STEPS = 0.9  # the share of the steps; the rest sees the text as it is


class Fitting:
    def __init__(
        self, network: Network, lessons: Sequence[Lesson], schema: Schema, settings: JointSettings
    ) -> None:
        self.network, self.lessons, self.schema, self.settings = network, lessons, schema, settings
        self.swapped = Swapper(lessons, network.encoder.capacity, random.Random(settings.seed))

    def run(self, continuing: bool, progress: Progress, on_loss: OnLoss | None) -> None:
        stints = list(self._stints(CONTINUING_SHARE if continuing else 1))
        done, total = 0, sum(len(batches) for _, batches in stints)
        curve = LossCurve(on_loss)
        progress("training", 0)
        for heads, batches in stints:
            for loss in self._steps(heads, batches):
                done += 1
                progress("training", done / total)
                curve.add(loss, done / total)

    def _stints(self, share: float) -> Iterator[tuple[list[Head], list[list[int]]]]:
        """Over a frozen encoder each head has its own batches, which makes them differ."""
        settings, heads = self.settings, self.network.heads
        shuffler, examples = random.Random(settings.seed), [row.example for row in self.lessons]
        for group in [heads] if settings.schedule.encoder_learning_rate else [[h] for h in heads]:
            batches = all_batches(examples, settings, shuffler)
            yield group, batches[: max(round(len(batches) * share), settings.min_steps)]

    def _steps(self, heads: list[Head], batches: list[list[int]]) -> Iterator[torch.Tensor]:
        encoder = self.network.train().encoder
        encode: Encode | None = encoder
        if not self.settings.schedule.encoder_learning_rate:
            encode = None if self.lessons[0].states.numel() else encoder.frozen()
        optimiser = Optimiser(encoder, heads, self.settings, len(batches))
        for step, batch in enumerate(batches):
            share = self.settings.swap_share if step < _SWAPPING_STEPS * len(batches) else 0
            loss = self._loss(heads, [self.swapped(index, share) for index in batch], encode)
            optimiser.step(loss)
            yield loss
        optimiser.finish()

    def _loss(
        self, heads: Sequence[Head], batch: Sequence[Lesson], encode: Encode | None
    ) -> torch.Tensor:
        """Without `encode`, from the states that the lessons keep."""
        examples, rows, hints, states = zip(*batch, strict=True)
        device = self.network.device
        inputs, targets = Inputs.of(rows, device, hints), Targets.of(examples, self.schema, device)
        if encode:
            encoded = encode(inputs)
        else:
            encoded = pad_sequence(list(states), batch_first=True).to(device, torch.float)
        losses = [joint_loss(h, h(encoded, inputs, targets), inputs, targets) for h in heads]
        return torch.stack(losses).mean()
