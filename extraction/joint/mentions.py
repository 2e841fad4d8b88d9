"""Entity recognition (section 3.3.2), and a type for each mention.

Both finders score every span, so mentions may nest and overlap.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from extraction.joint.distances import DistanceEmbedding
from extraction.joint.representation import pick
from extraction.joint.targets import Targets

_MATCH_WIDTH = 64
_RARE = -3.0  # the logit that a boundary starts training with, since few characters are one


class Spans(NamedTuple):
    """Flags: [batch, first, last]."""

    labelled: Tensor
    unsought: Tensor  # not labelled, and of a type that nobody looked for


def possible_spans(present: Tensor) -> Tensor:
    return (present[:, :, None] & present[:, None, :]).triu()  # [batch, first, last]


def _edge_classifier(width: int) -> nn.Linear:
    classifier = nn.Linear(width, 2)
    nn.init.constant_(classifier.bias, _RARE)
    return classifier


class BoundaryTagger(nn.Module):
    """The paper's finder: starts and ends are tagged independently."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.edges = _edge_classifier(width)

    def forward(self, states: Tensor) -> Tensor:
        logits: Tensor = self.edges(states)  # Eq. 20, 21: [batch, characters, 2]
        return logits

    def log_probabilities(self, logits: Tensor) -> Tensor:
        starts, ends = logsigmoid(logits.float()).unbind(-1)
        return starts[:, :, None] + ends[:, None, :]  # [batch, first, last]

    def loss(self, logits: Tensor, spans: Spans, present: Tensor, targets: Targets) -> Tensor:
        edges, unsought = (torch.stack([grid.any(2), grid.any(1)], -1) for grid in spans)
        return targets.loss(logits, edges, present[..., None] & (edges | ~unsought))  # Eq. 22


class SpanScorer(nn.Module):
    """Scores a span as a whole: its edges, its length, and how well the edges match."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.edges = _edge_classifier(width)
        self.match = nn.Linear(width, 2 * _MATCH_WIDTH)
        self.length = DistanceEmbedding(1)

    def forward(self, states: Tensor) -> Tensor:
        positions = torch.arange(states.shape[1], device=states.device)
        starts, ends = self.edges(states).unbind(-1)  # [batch, characters]
        firsts, lasts = (_rotate(half, positions) for half in self.match(states).chunk(2, -1))
        matches = firsts @ lasts.mT / _MATCH_WIDTH**0.5
        lengths = self.length(positions - positions[:, None])[..., 0]
        logits: Tensor = matches + lengths + starts[:, :, None] + ends[:, None, :]
        return logits  # [batch, first, last]

    def log_probabilities(self, logits: Tensor) -> Tensor:
        return logsigmoid(logits.float())

    def loss(self, logits: Tensor, spans: Spans, present: Tensor, targets: Targets) -> Tensor:
        return targets.loss(logits, spans.labelled, possible_spans(present) & ~spans.unsought)


def _rotate(vectors: Tensor, positions: Tensor) -> Tensor:
    """Rotary positions: the product of two rotated vectors depends on their distance."""
    real, imaginary = vectors.chunk(2, -1)
    rates = torch.logspace(0, -3, real.shape[-1], device=vectors.device)
    angles = positions[:, None] * rates
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([real * cos - imaginary * sin, real * sin + imaginary * cos], -1)


class SpanVectors(nn.Module):
    """A candidate as one vector, from its edges, its content and its length."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project = nn.Linear(3 * width, width)
        self.length = DistanceEmbedding(width)

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        first, last = spans.unbind(-1)  # [batch, candidates]
        positions = torch.arange(states.shape[1], device=states.device)
        inside = (first[..., None] <= positions) & (positions <= last[..., None])
        content = inside / inside.sum(-1, keepdim=True).clamp(min=1) @ states
        parts = torch.cat([pick(states, first), pick(states, last), content], -1)
        vectors = self.project(parts) + self.length(last - first)
        return nn.functional.gelu(vectors)  # [batch, candidates, width]
