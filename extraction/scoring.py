"""One scorer for both models and for people."""

import random
from collections.abc import Hashable, Iterable, Sequence, Set
from typing import NamedTuple

from extraction.types import Example, Prediction

# Below this many validation triples, a threshold or a comparison would be fitted to noise.
ENOUGH_VALIDATION_TRIPLES = 100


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
        for p in _judged(example, predictions)
        if relation in (None, p.triple.relation)
    }
    return Counts.between(predicted, expected)


def score(
    examples: Sequence[Example],
    predictions: Sequence[Sequence[Prediction]],
    relation: str | None = None,
) -> Counts:
    """Micro-averaged counts, of one relation or of all."""
    return Counts.total(count(*pair, relation) for pair in zip(examples, predictions, strict=True))


def best_threshold(
    examples: Sequence[Example], predictions: Sequence[Sequence[Prediction]], default: float
) -> float:
    """The lowest score to keep for the best F1, or the default where examples are too few."""
    expected = sum(len(example.labels.triples) for example in examples)
    if expected < ENOUGH_VALIDATION_TRIPLES:
        return default
    ranked = sorted(
        (-prediction.score, count(example, [prediction]).correct)
        for example, found in zip(examples, predictions, strict=True)
        for prediction in _judged(example, found)
    )
    f1_by_threshold = {}
    correct = 0
    for predicted, (negated_score, hit) in enumerate(ranked, 1):
        correct += hit
        f1_by_threshold[-negated_score] = Counts(correct, predicted, expected).f1
    return max(f1_by_threshold, key=f1_by_threshold.__getitem__) if correct else default


def clearly_worse(new: Sequence[Counts], old: Sequence[Counts]) -> bool:
    """Whether `new` has the lower F1 in 95% of paired resamples of the same texts."""
    draws = random.Random(0)
    rounds = 400
    losses = 0
    for _ in range(rounds):
        sample = draws.choices(range(len(new)), k=len(new))
        new_f1, old_f1 = (Counts.total(side[i] for i in sample).f1 for side in (new, old))
        losses += new_f1 < old_f1
    return losses >= 0.95 * rounds


def _judged(example: Example, predictions: Iterable[Prediction]) -> Iterable[Prediction]:
    """Unknown is not false: in an incomplete text, only what someone judged counts."""
    if example.complete:
        return predictions
    known = {triple.place for triple in example.labels.triples | example.rejected}
    return (prediction for prediction in predictions if prediction.triple.place in known)
