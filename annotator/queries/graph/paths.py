"""The shortest ways from one entity to another, sought from both ends at once."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from annotator.models import Entity
from annotator.models.bulk import chunks
from annotator.queries.graph.lens import OTHER, Arc, Lens

LONGEST_PATH = 8
_MOST_PATHS = 5
_QUICK, _THOROUGH = 3000, 200_000  # facts that one search reads
_PROBES_A_FACT = 4  # to look for a fact between two entities is that much quicker than to read one


class Paths(NamedTuple):
    found: list[list[Arc]]
    gave_up: bool = False  # so there may be one all the same, or a shorter one


class _Search:
    def __init__(self, lens: Lens, origin: int) -> None:
        self.lens, self.facts_read = lens, 0
        self.reached_by: dict[int, list[Arc]] = {origin: []}
        self.frontier = [origin]
        self.weigh()

    def weigh(self) -> None:
        """Puts the least connected of the frontier first."""
        rows = (Entity.objects.filter(pk__in=some) for some in chunks(self.frontier))
        degrees = sorted(row for some in rows for row in some.values_list("degree", "pk"))
        self.frontier = [pk for _, pk in degrees]
        self.width = sum(degree for degree, _ in degrees)  # the most facts that a step can read

    def step(self, most_facts: int) -> None:
        new = defaultdict(list)
        for some in chunks(self.frontier):
            for end, other in OTHER.items():
                facts = self.lens.facts_at(end, some)
                for arc in self.lens.arcs(facts, most_facts - self.facts_read):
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

    def meetings(self, far: "_Search") -> Iterator[list[Arc]]:
        for middle in sorted(filter(far.reached_by.__contains__, self.frontier)):
            yield from (a + b[::-1] for a in self.ways_to(middle) for b in far.ways_to(middle))

    def bridges(self, far: "_Search", most_probes: int) -> Iterator[list[Arc]]:
        """With one fact more, looked up by both its ends. The hubs of the far side come first."""
        targets = far.frontier[::-1][: most_probes // max(1, len(self.frontier))]
        for some in chunks(self.frontier):
            for end, other in OTHER.items():
                for these in chunks(targets):
                    facts = self.lens.facts_at(end, some).filter(**{f"{other}__in": these})
                    for arc in self.lens.arcs(facts, _MOST_PATHS):
                        for first in self.ways_to(getattr(arc, end)):
                            for last in far.ways_to(getattr(arc, other)):
                                yield [*first, arc, *last[::-1]]


def shortest_paths(lens: Lens, start: int, goal: int, thorough: bool = False) -> Paths:
    lens = replace(lens, types=(), avoided=tuple(set(lens.avoided) - {start, goal}))
    forward = _Search(lens, start)
    backward = _Search(replace(lens, leaving=lens.leaving and OTHER[lens.leaving]), goal)
    most = _THOROUGH if thorough else _QUICK
    probes = most * _PROBES_A_FACT

    def onwards(search: _Search, paths: Iterator[list[Arc]]) -> list[list[Arc]]:
        return [p if search is forward else p[::-1] for p in islice(paths, _MOST_PATHS)]

    for length in range(1, LONGEST_PATH + 1):
        near, far = sorted((forward, backward), key=lambda search: search.width)
        is_wide = near.width > most - near.facts_read - far.facts_read
        if is_wide and (found := onwards(near, near.bridges(far, probes))):
            return Paths(found)
        none_so_short = len(near.frontier) * len(far.frontier) <= probes
        near.step(most - far.facts_read)
        if found := onwards(near, near.meetings(far)):
            return Paths(found)
        if near.facts_read + far.facts_read >= most:
            found = onwards(near, near.bridges(far, probes)) if length < LONGEST_PATH else []
            return Paths(found, gave_up=not (found and none_so_short))
        if not near.frontier:
            break
        near.weigh()
    return Paths([])
