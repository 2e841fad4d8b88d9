"""AdamW, with its learning rates and the averaging of the weights."""

from collections.abc import Sequence

import torch
from torch import Tensor

from extraction.joint.encoder import Encoder
from extraction.joint.network import Head
from extraction.joint.settings import JointSettings

_WARM_UP = 0.05  # the share of steps over which the learning rate rises
_RECENCY = 5  # the average leans on about the last fifth of the steps


class Optimiser:
    def __init__(
        self,
        encoder: Encoder,
        heads: Sequence[Head],
        settings: JointSettings,
        steps: int,
    ) -> None:
        schedule = settings.schedule
        new = [weight for head in heads for weight in head.parameters()]
        groups = [(new, schedule.learning_rate)]
        if schedule.encoder_learning_rate:
            tuned = [p for p in encoder.parameters() if p.requires_grad]
            rate = (
                schedule.learning_rate
                if settings.embedding_width
                else schedule.encoder_learning_rate
            )
            groups.append((tuned, rate))
        self.weights: list[Tensor] = [weight for weights, _ in groups for weight in weights]
        self.adam = torch.optim.AdamW([{"params": w, "lr": rate} for w, rate in groups], fused=True)
        self.means = [w.detach().clone() for w in self.weights] if settings.averaging else []

        def share_of_rate(done: int) -> float:
            falling = 1 if settings.averaging else (1 - done / steps) / (1 - _WARM_UP)
            return min((done + 1) / steps / _WARM_UP, 1, falling)

        self.rates = torch.optim.lr_scheduler.LambdaLR(self.adam, share_of_rate)

    def step(self, loss: Tensor) -> None:
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self.weights, 1)
        self.adam.step()
        self.adam.zero_grad()
        self.rates.step()
        for mean, weight in zip(self.means, self.weights, strict=False):
            mean.lerp_(weight.detach(), min(1, _RECENCY / self.rates.last_epoch))

    def finish(self) -> None:
        for mean, weight in zip(self.means, self.weights, strict=False):
            weight.detach().copy_(mean)
