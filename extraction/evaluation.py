"""Everything that is reported of a model on labelled texts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extraction import scoring
from extraction.scoring import Counts, Found
from extraction.types import Example

OVERLAPS = ("Normal", "SEO", "EPO")
TRIPLE_COUNTS = ("1", "2", "3", "4", "5+")
SWEEP = tuple(step / 10 for step in range(1, 10))
CURVE_POINTS = 100


@dataclass(frozen=True)
class Figures:
    triples: int
    precision: float
    recall: float
    f1: float
    f1_interval: tuple[float, float]  # 95%, from resampling the texts

    @classmethod
    def of(cls, by_text: Sequence[Counts]) -> "Figures":
        total = Counts.total(by_text)
        shares = (total.precision, total.recall, total.f1, *scoring.f1_interval(by_text))
        precision, recall, f1, low, high = (round(share, 4) for share in shares)
        return cls(total.expected, precision, recall, f1, (low, high))


@dataclass(frozen=True)
class Evaluation:
    passages: int
    overall: Figures
    relations: dict[str, Figures]
    overlaps: dict[str, Figures]
    triple_counts: dict[str, Figures]
    sweep: dict[float, Figures]  # by threshold
    curve: list[tuple[float, float]]  # recall, precision
    area: float  # average precision, in which a triple that was never found counts as 0


def evaluate(
    examples: Sequence[Example], found: Found, threshold: float, relations: Iterable[str]
) -> Evaluation:
    """`found` should reach well below the threshold, or the curve ends early."""

    def counted(least: float, relation: str | None = None) -> list[Counts]:
        pairs = zip(examples, scoring.at_least(found, least), strict=True)
        return [scoring.count(*pair, relation) for pair in pairs]

    by_text = counted(threshold)

    def grouped(names: Sequence[str], groups: Sequence[set[str]]) -> dict[str, Figures]:
        return {
            name: Figures.of([c for c, its in zip(by_text, groups, strict=True) if name in its])
            for name in names
        }

    steps = list(scoring.by_threshold(examples, found).values())
    recalls = [0.0, *(step.recall for step in steps)]
    shown = steps[::-1][:: 1 + len(steps) // CURVE_POINTS][::-1]
    return Evaluation(
        passages=len(examples),
        overall=Figures.of(by_text),
        relations={relation: Figures.of(counted(threshold, relation)) for relation in relations},
        overlaps=grouped(OVERLAPS, list(map(overlaps, examples))),
        triple_counts=grouped(TRIPLE_COUNTS, list(map(_triple_count, examples))),
        sweep={least: Figures.of(counted(least)) for least in SWEEP},
        curve=[(round(step.recall, 4), round(step.precision, 4)) for step in shown],
        area=round(
            sum(s.precision * (s.recall - r) for s, r in zip(steps, recalls[:-1], strict=True)), 4
        ),
    )


def overlaps(example: Example) -> set[str]:
    """SEO: two triples share one mention. EPO: they share both. A text can be both, or Normal."""
    places = {triple.place for triple in example.labels.triples}
    pairs = Counter(frozenset((place[:2], place[3:])) for place in places)
    spans = Counter(span for pair in pairs for span in pair)
    shared = {name for name, uses in (("SEO", spans), ("EPO", pairs)) if len(uses) < uses.total()}
    return shared or ({"Normal"} if places else set())


def _triple_count(example: Example) -> set[str]:
    count = len({triple.place for triple in example.labels.triples})
    return {TRIPLE_COUNTS[min(count, len(TRIPLE_COUNTS)) - 1]} if count else set()
