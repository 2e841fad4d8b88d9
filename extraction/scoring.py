"""One scorer for both models and for people."""

from collections.abc import Hashable, Iterable, Iterator, Sequence, Set
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from extraction.types import Example, Prediction

# Below this many validation triples, a threshold or a comparison would be fitted to noise.
ENOUGH_VALIDATION_TRIPLES = 100
LOWEST_SCORE = 0.02  # where thresholds and curves begin
_RESAMPLES = 1000

Found = Sequence[Sequence[Prediction]]  # for each text


class Counts(NamedTuple):
    correct: int = 0
    predicted: int = 0
    expected: int = 0

    @classmethod
    def between(cls, predicted: Set[Hashable], expected: Set[Hashable]) -> "Counts":
        return cls(len(predicted & expected), len(predicted), len(expected))

    @classmethod
    def total(cls, counts: Iterable["Counts"]) -> "Counts":
        return cls(*map(sum, zip(*counts, strict=True)))

    @property
    def precision(self) -> float:
        return self.correct / self.predicted if self.predicted else 0.0

    @property
    def recall(self) -> float:
        return self.correct / self.expected if self.expected else 0.0

    @property
    def f1(self) -> float:
        return 2 * self.correct / (self.predicted + self.expected) if self.correct else 0.0


def count(
    example: Example, predictions: Iterable[Prediction], relation: str | None = None
) -> Counts:
    """Both spans and the relation must be exact."""
    expected = {t.place for t in example.labels.triples if relation in (None, t.relation)}
    predicted = {
        p.triple.place
        for p in judged(example, predictions)
        if relation in (None, p.triple.relation)
    }
    return Counts.between(predicted, expected)


def score(examples: Sequence[Example], found: Found) -> Counts:
    """Micro-averaged."""
    return Counts.total(count(*pair) for pair in zip(examples, found, strict=True))


def at_least(found: Found, least: float) -> list[list[Prediction]]:
    return [[prediction for prediction in row if prediction.score >= least] for row in found]


def judged_scores(examples: Sequence[Example], found: Found) -> Iterator[tuple[float, bool]]:
    """The score of each prediction that the labels decide, and whether it is right."""
    for example, row in zip(examples, found, strict=True):
        true = {triple.place for triple in example.labels.triples}
        yield from ((p.score, p.triple.place in true) for p in judged(example, row))


def by_threshold(examples: Sequence[Example], found: Found) -> dict[float, Counts]:
    """The counts if each score, from the highest down, were the lowest to keep."""
    expected = _triples(examples)
    counts, correct = {}, 0
    for kept, (least, hit) in enumerate(sorted(judged_scores(examples, found), reverse=True), 1):
        correct += hit
        counts[least] = Counts(correct, kept, expected)
    return counts


def best_threshold(examples: Sequence[Example], found: Found, default: float) -> float:
    """The lowest score to keep for the best F1, or the default where examples are too few."""
    f1s = _f1_by_threshold(examples, found)
    return max(f1s, key=f1s.__getitem__, default=default)


def steady_threshold(examples: Sequence[Example], found: Found, default: float) -> float:
    """The best-F1 threshold for scores that are roughly probabilities, less swayed by chance.

    For true probabilities it is half the best F1. So of the thresholds whose F1 is within a
    standard error of the best, this is the nearest to that half.
    """
    if not (f1s := _f1_by_threshold(examples, found)):
        return default
    best = max(f1s.values())
    error = (best * (1 - best) / _triples(examples)) ** 0.5
    as_good = (least for least, f1 in f1s.items() if f1 >= best - error)
    return min(as_good, key=lambda least: abs(least - best / 2))


def _f1_by_threshold(examples: Sequence[Example], found: Found) -> dict[float, float]:
    if _triples(examples) < ENOUGH_VALIDATION_TRIPLES:
        return {}
    return {least: c.f1 for least, c in by_threshold(examples, found).items() if c.correct}


def _triples(examples: Sequence[Example]) -> int:
    return sum(count(example, []).expected for example in examples)


def f1_interval(by_text: Sequence[Counts]) -> tuple[float, float]:
    low, high = np.quantile(_resampled_f1(by_text), [0.025, 0.975])
    return float(low), float(high)


def gain_interval(new: Sequence[Counts], old: Sequence[Counts]) -> tuple[float, float]:
    """95% limits of the difference in F1 between two models on the same texts."""
    low, high = np.quantile(_resampled_f1(new) - _resampled_f1(old), [0.025, 0.975])
    return float(low), float(high)


def clearly_worse(new: Sequence[Counts], old: Sequence[Counts]) -> bool:
    """Whether `new` has the lower F1 in 95% of paired resamples of the same texts."""
    return bool(np.mean(_resampled_f1(new) < _resampled_f1(old)) >= 0.95)


def _resampled_f1(by_text: Sequence[Counts]) -> NDArray[np.float64]:
    """The draws depend only on how many texts there are, so two models get the same ones."""
    texts = np.array(by_text or [Counts()])
    draws = np.random.default_rng(0).integers(len(texts), size=(_RESAMPLES, len(texts)))
    correct, predicted, expected = (column[draws].sum(1) for column in texts.T)
    f1s: NDArray[np.float64] = 2 * correct / np.maximum(1, predicted + expected)
    return f1s


def judged(example: Example, predictions: Iterable[Prediction]) -> Iterable[Prediction]:
    """Unknown is not false: only what someone judged or vouched for counts."""
    if example.complete and not example.additions.kinds:
        return predictions
    known = {triple.place for triple in example.labels.triples | example.rejected}
    return (p for p in predictions if p.triple.place in known or example.vouches_for(p.triple))
