"""The shortest ways from one entity to another, sought from both ends at once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from annotator.models.bulk import chunks
from annotator.queries.graph.lens import OTHER, Arc, Lens, arcs

LONGEST_PATH = 8
_MOST_PATHS = 5
_MOST_FACTS = 200_000  # that one search reads


class Paths(NamedTuple):
    found: list[list[Arc]]
    gave_up: bool = False  # so there may be one all the same


class _Search:
    def __init__(self, lens: Lens, origin: int) -> None:
        self.lens, self.frontier, self.facts_read = lens, [origin], 0
        self.reached_by: dict[int, list[Arc]] = {origin: []}

    def step(self, most_facts: int) -> None:
        new = defaultdict(list)
        for some in chunks(self.frontier):
            for end, other in OTHER.items():
                for arc in arcs(self.lens.facts_at(end, some)[: most_facts - self.facts_read]):
                    self.facts_read += 1
                    if getattr(arc, other) not in self.reached_by:
                        new[getattr(arc, other)].append(arc)
        self.reached_by |= new
        self.frontier = list(new)

    def ways_to(self, entity: int) -> Iterator[list[Arc]]:
        if not self.reached_by[entity]:
            yield []
        for arc in sorted(self.reached_by[entity], key=lambda arc: (-arc.evidence, arc.id)):
            yield from ([*way, arc] for way in self.ways_to(arc.beyond(entity)))


def shortest_paths(lens: Lens, start: int, goal: int) -> Paths:
    lens = replace(lens, types=(), avoided=tuple(set(lens.avoided) - {start, goal}))
    forward = _Search(lens, start)
    backward = _Search(replace(lens, leaving=lens.leaving and OTHER[lens.leaving]), goal)
    for _ in range(LONGEST_PATH):
        near, far = sorted((forward, backward), key=lambda search: len(search.frontier))
        near.step(_MOST_FACTS - far.facts_read)
        paths = (
            first + last[::-1]
            for middle in sorted(filter(far.reached_by.__contains__, near.frontier))
            for first in forward.ways_to(middle)
            for last in backward.ways_to(middle)
        )
        if found := list(islice(paths, _MOST_PATHS)):
            return Paths(found)
        if near.facts_read + far.facts_read >= _MOST_FACTS:
            return Paths([], gave_up=True)
        if not near.frontier:
            break
    return Paths([])
