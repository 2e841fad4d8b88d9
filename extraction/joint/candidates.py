"""The spans that go on to be typed and paired."""

from typing import NamedTuple

import torch
from torch import Tensor

from extraction.joint.targets import Targets, span_grid

_RIVALS = 24
_LEAST_LOG_PROBABILITY = -4.6
# Any sure start with any later sure end ties for first place, so the shorter span goes first.
_COST_OF_A_CHARACTER = 0.02


class Candidates(NamedTuple):
    spans: Tensor  # [batch, candidates, 2]: first and last character
    present: Tensor  # [batch, candidates]
    log_probabilities: Tensor  # [batch, candidates]

    @property
    def pairs(self) -> Tensor:
        """Every ordered pair of two different candidates: [batch, heads, tails]."""
        itself = torch.eye(self.present.shape[1], dtype=torch.bool, device=self.present.device)
        return self.present[:, :, None] & self.present[:, None, :] & ~itself


def likely(scores: Tensor, limit: int) -> Candidates:
    """For extraction: the spans that could end in a triple worth showing."""
    scores = scores.masked_fill(scores < _LEAST_LOG_PROBABILITY, -torch.inf)
    most = int(scores.isfinite().sum((1, 2)).max())
    return _best(scores, min(max(1, most), limit))


def marked_and_rivals(scores: Tensor, targets: Targets) -> Candidates:
    """For training: the marked spans in their slots, then the model's own best of the rest."""
    is_marked = span_grid(targets.spans, targets.has_span, scores.shape[1])
    rivals = _best(scores.masked_fill(is_marked, -torch.inf), _RIVALS)
    marked = Candidates(targets.spans, targets.has_span, scores.new_zeros(targets.has_span.shape))
    return Candidates(*(torch.cat(both, 1) for both in zip(marked, rivals, strict=True)))


def _best(scores: Tensor, count: int) -> Candidates:
    characters = scores.shape[1]  # scores: [batch, first, last]
    positions = torch.arange(characters, device=scores.device)
    ranks = scores - _COST_OF_A_CHARACTER * (positions - positions[:, None])
    cells = ranks.flatten(1).topk(min(count, characters**2)).indices
    best = scores.flatten(1).gather(1, cells)
    spans = torch.stack([cells // characters, cells % characters], -1)
    return Candidates(spans, best.isfinite(), best)
