"""The training loop."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import torch
from torch.nn.utils.rnn import pad_sequence

from extraction.joint.batches import schedule
from extraction.joint.encoder import Encode
from extraction.joint.inputs import Inputs
from extraction.joint.lessons import Lesson, Swapper
from extraction.joint.loss import joint_loss
from extraction.joint.network import Head, Network
from extraction.joint.optimiser import Optimiser
from extraction.joint.settings import CONTINUING_SHARE, JointSettings, Phase
from extraction.joint.targets import Targets
from extraction.types import Progress, Schema

_SWAPPING_STEPS = 0.9  # the share of a phase; the rest sees the text as it is
_COST_OF_TUNING = 20  # about how many frozen steps take the time of one that tunes the encoder
_CURVE_POINTS = 60

OnLoss = Callable[[float], None]  # gets the mean of each stretch of steps


class Stint(NamedTuple):
    phase: Phase
    heads: list[Head]
    batches: list[list[int]]

    @property
    def cost(self) -> int:
        """Of a step."""
        return _COST_OF_TUNING if self.phase.encoder_learning_rate else 1


class Fitting:
    def __init__(
        self, network: Network, lessons: Sequence[Lesson], schema: Schema, settings: JointSettings
    ) -> None:
        self.network, self.lessons, self.schema, self.settings = network, lessons, schema, settings
        self.swapped = Swapper(lessons, network.encoder.capacity, random.Random(settings.seed))

    def run(self, continuing: bool, progress: Progress, on_loss: OnLoss | None) -> None:
        stints = list(self._stints(CONTINUING_SHARE if continuing else 1))
        done, total = 0, sum(stint.cost * len(stint.batches) for stint in stints)
        stretch, losses = max(1, sum(len(s.batches) for s in stints) // _CURVE_POINTS), []
        progress("training", 0)
        for stint in stints:
            for loss in self._steps(stint):
                done += stint.cost
                progress("training", done / total)
                losses.append(loss)
                if len(losses) == stretch:  # reading each would make a GPU wait
                    if on_loss:
                        on_loss(torch.stack(losses).mean().item())
                    losses.clear()

    def _stints(self, share: float) -> Iterator[Stint]:
        """Over a frozen encoder each head has its own batches, which makes them differ."""
        shuffler, heads = random.Random(self.settings.seed), self.network.heads
        examples = [lesson.example for lesson in self.lessons]
        for phase in self.settings.phases:
            for group in [heads] if phase.encoder_learning_rate else [[head] for head in heads]:
                batches = schedule(examples, phase, self.settings, shuffler)
                kept = max(round(len(batches) * share), self.settings.min_steps)
                yield Stint(phase, group, batches[:kept])

    def _steps(self, stint: Stint) -> Iterator[torch.Tensor]:
        phase, heads, batches = stint
        encoder = self.network.train().encoder
        encode: Encode | None = encoder
        if not phase.encoder_learning_rate:
            encode = None if self.lessons[0].states.numel() else encoder.frozen()
        optimiser = Optimiser(encoder, heads, self.settings, phase, len(batches))
        for step, batch in enumerate(batches):
            share = self.settings.swap_share if step < _SWAPPING_STEPS * len(batches) else 0
            loss = self._loss(heads, [self.swapped(index, share) for index in batch], encode)
            optimiser.step(loss)
            yield loss.detach()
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
