"""Scores as probabilities: of the triples that score 0.9, nine in ten are right."""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

BINS = 10
_EDGE = 1e-9
_Z = 1.96  # 95%

Judged = Sequence[tuple[float, bool]]  # each prediction's score, and whether it is right


class Calibration(NamedTuple):
    """Platt's scaling: a straight line in log-odds. It keeps the order of the scores."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, score: float) -> float:
        if self == Calibration() or score <= 0:
            return score
        return 0.5 + math.tanh((self.slope * log_odds(score) + self.intercept) / 2) / 2

    def inverse(self) -> "Calibration":
        return Calibration(1 / self.slope, -self.intercept / self.slope)


class Bin(NamedTuple):
    score: float  # the mean
    right: float  # the share
    size: int


def log_odds(score: float) -> float:
    return math.log(max(score, _EDGE) / max(1 - score, _EDGE))


def bins(judged: Judged) -> list[Bin]:
    """Of equal width; empty ones are left out."""
    groups = defaultdict(list)
    for score, is_right in sorted(judged):
        groups[min(int(score * BINS), BINS - 1)].append((score, is_right))
    return [
        Bin(
            sum(s for s, _ in group) / len(group), sum(r for _, r in group) / len(group), len(group)
        )
        for group in groups.values()
    ]


def calibration_error(judged: Judged) -> float:
    """The expected gap between a score and the share that is right."""
    return sum(size * abs(score - right) for score, right, size in bins(judged)) / len(judged)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    middle = successes + _Z**2 / 2
    spread = _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4)
    return max(0, (middle - spread) / (trials + _Z**2)), min(
        1, (middle + spread) / (trials + _Z**2)
    )


def doubt_of(score: float) -> float:
    """The chance that the likelier guess is wrong."""
    return max(0, min(score, 1 - score))


def doubt_in(scores: Sequence[float]) -> float:
    """The errors to be expected in a passage, for each action that it takes to check it."""
    return sum(map(doubt_of, scores)) / (1 + sum(scores))
