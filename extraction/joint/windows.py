"""Overlapping windows over a long text, so that nothing is truncated."""

import math
from itertools import pairwise
from typing import NamedTuple

from extraction.types import Example, Labels, Triple


class Window(NamedTuple):
    start: int
    end: int
    # The stretch that lies nearer to this window's centre than to any other's.
    core_start: float
    core_end: float

    def holds(self, start: int, end: int) -> bool:
        return self.start <= start and end <= self.end

    def answers_for(self, triple: Triple) -> bool:
        """Each triple is taken from one window: the one with most context around it."""
        return self.core_start <= sum(triple.extent) / 2 < self.core_end

    def cut(self, example: Example) -> Example:
        def inside(triples: frozenset[Triple]) -> frozenset[Triple]:
            return frozenset(t.shifted(-self.start) for t in triples if self.holds(*t.extent))

        mentions = (m for m in example.labels.mentions if self.holds(m.start, m.end))
        return Example(
            example.text[self.start : self.end],
            Labels.of(inside(example.labels.triples), (m.shifted(-self.start) for m in mentions)),
            inside(example.rejected),
            example.complete,
            example.additions,
        )


def windows(text: str, longest: int) -> list[Window]:
    """Windows of one size that overlap by a third of `longest`. Blank ones are left out."""
    overlap = longest // 3
    count = max(1, math.ceil((len(text) - overlap) / (longest - overlap)))
    size = math.ceil((len(text) + (count - 1) * overlap) / count)
    starts = [(len(text) - size) * index // max(1, count - 1) for index in range(count)]
    borders = [0, *((left + right + size) / 2 for left, right in pairwise(starts)), len(text)]
    return [
        Window(start, start + size, *core)
        for start, core in zip(starts, pairwise(borders), strict=True)
        if text[start : start + size].strip()
    ]
