"""An entity's facts by relation, and as many of them as a picture can hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice, zip_longest
from operator import or_
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from annotator.models import Entity, Fact
from annotator.queries.graph.lens import OTHER, Arc, Bundle, End, Lens, Scene, arcs, entities_by_id
from annotator.queries.paging import count_up_to

MOST_ENTITIES = 100
_AROUND_THE_CENTRE = 24
_AROUND_AN_OPENED_ONE = 10
_IN_A_FURTHER_RING = 20
_READ_WHOLE = 200  # an entity's facts; of a hub, the index gives the best
_GLIMPSED = 30
_MOST_TRIED = 3000  # of a hub's facts, against the filters that no index holds


def bundles(lens: Lens, entities: Sequence[int], most: int = _AROUND_THE_CENTRE) -> list[Bundle]:
    small, hubs = _by_size(entities)
    found = _Bundles(lens)
    for end in OTHER:
        for arc in arcs(_at(lens, end, small)):
            found.add(getattr(arc, end), arc.relation, end, [arc], 1)
    for hub in hubs:
        _add_hub(found, lens, hub, most)
    return found.best(most)


def count_around(lens: Lens, entity: int) -> int | None:
    """Its facts, if the index alone can tell."""
    return (
        sum(_at(lens, end, [entity]).count() for end in OTHER) if lens == _indexed(lens) else None
    )


def _glimpses(lens: Lens, entities: Sequence[int]) -> list[Bundle]:
    """For a further ring, where a hub is not counted and any few of its facts will do."""
    small, hubs = _by_size(entities)
    found = _Bundles(lens)
    for end in OTHER:
        some = arcs(_at(lens, end, small))
        if hubs:
            firsts = (_at(_indexed(lens), end, [hub]).values("pk")[:_GLIMPSED] for hub in hubs)
            tried = reduce(or_, (Q(pk__in=first) for first in firsts))
            some += arcs(_passing(lens, end, hubs, tried))
        for arc in some:
            found.add(getattr(arc, end), arc.relation, end, [arc], 1)
    return found.best(_AROUND_AN_OPENED_ONE)


class _Bundles:
    def __init__(self, lens: Lens) -> None:
        self.relations = lens.project.catalogue.relations.by_id
        self.found: dict[tuple[int, int, str], Bundle] = {}

    def add(self, entity: int, relation: int, end: End, some: list[Arc], total: int) -> Bundle:
        side = None if self.relations[relation].symmetric else end
        bundle = self.found.setdefault(
            (entity, relation, side or ""), Bundle(entity, relation, side)
        )
        bundle.arcs += some
        bundle.total += total
        return bundle

    def best(self, most: int) -> list[Bundle]:
        for bundle in self.found.values():
            bundle.arcs = sorted(bundle.arcs, key=lambda arc: (-arc.evidence, arc.id))[:most]
        return [self.found[key] for key in sorted(self.found)]


def _by_size(entities: Sequence[int]) -> tuple[list[int], list[int]]:
    rows = Entity.objects.filter(pk__in=entities, degree__gt=_READ_WHOLE)
    hubs = set(rows.values_list("pk", flat=True))
    return [pk for pk in entities if pk not in hubs], sorted(hubs)


def _add_hub(found: _Bundles, lens: Lens, hub: int, most: int) -> None:
    indexed = _indexed(lens)
    sizes = [
        (end, relation, size)
        for end in OTHER
        for relation, size in _at(indexed, end, [hub]).values_list("relation").annotate(Count("pk"))
    ]
    tagged = lens.choice.leads(lens.project)[0] if lens.choice.tags else None
    few = tagged if tagged is not None and count_up_to(_MOST_TRIED, tagged) is not None else None
    left = _MOST_TRIED
    for done, (end, relation, size) in enumerate(sorted(sizes, key=lambda row: row[2])):
        best = _at(indexed, end, [hub]).filter(relation=relation).order_by("-sources", OTHER[end])
        if lens == indexed:
            found.add(hub, relation, end, arcs(best[:most]), size)
            continue
        share = min(size, left // (len(sizes) - done))
        left -= share
        tried = Q(pk__in=best.values("pk")[:share] if few is None else few, relation=relation)
        ids = list(
            _passing(lens, end, [hub], tried)
            .order_by("-sources", "pk")
            .values_list("pk", flat=True)
        )
        is_counted = share == size or few is not None
        if ids or not is_counted:
            shown = lens.choice.among(lens.project, Fact.objects.filter(pk__in=ids[:most]))
            found.add(hub, relation, end, arcs(shown), len(ids)).is_counted &= is_counted


def _indexed(lens: Lens) -> Lens:
    """With only the filters that the index of an entity's facts can apply."""
    return replace(lens, types=(), choice=replace(lens.choice, tags=()))


def _passing(lens: Lens, end: End, entities: list[int], tried: Q) -> QuerySet[Any]:
    passes = Exists(_at(lens, end, entities).filter(pk=OuterRef("pk")))
    return lens.choice.counted(lens.project, Fact.objects.filter(tried, passes))


def _at(lens: Lens, end: End, entities: list[int]) -> QuerySet[Any]:
    """A fact that leads back to its own head is counted there."""
    facts = lens.facts_at(end, entities)
    return facts.exclude(head=F("tail")) if end == "tail" else facts


def neighbourhood(lens: Lens, centre: int, depth: int = 1, opened: Sequence[int] = ()) -> Scene:
    """An opened entity shows its own neighbours too, if it is in the picture."""
    shown, drawn = [centre], dict[int, Arc]()

    def reach(around: Sequence[Bundle], most: int) -> list[int]:
        before = len(shown)
        for entity, arc in islice(_unseen(around, shown), min(most, MOST_ENTITIES - before)):
            shown.append(entity)
            drawn[arc.id] = arc
        return shown[before:]

    counted = bundles(lens, [centre])
    ring = reach(counted, _AROUND_THE_CENTRE // min(depth, 2))
    for _ in range(depth - 1):
        ring = reach(_glimpses(lens, ring), _IN_A_FURTHER_RING)
    further = bundles(lens, [entity for entity in opened if entity != centre])
    for entity in opened:
        if entity in shown:
            own = [bundle for bundle in further if bundle.entity == entity]
            reach(own, _AROUND_AN_OPENED_ONE)
            counted += own
    # Of the other facts among them a few, or the picture would be a tangle.
    opened_up = {bundle.entity for bundle in counted}
    across = [arc for arc in lens.arcs_among(shown, 4 * MOST_ENTITIES) if arc.id not in drawn]
    across.sort(key=lambda arc: opened_up.isdisjoint((arc.head, arc.tail)))
    drawn |= {arc.id: arc for arc in across[: 6 + len(shown) // 8]}
    unshown = [(b, b.total - sum(map(b.holds, drawn.values()))) for b in counted]
    return Scene(
        entities_by_id(shown),
        list(drawn.values()),
        [(bundle, count) for bundle, count in unshown if count > 0 or not bundle.is_counted],
        {entity: [b for b in counted if b.entity == entity] for entity in (centre, *opened)},
        is_full=len(shown) == MOST_ENTITIES,
    )


def _unseen(around: Sequence[Bundle], shown: list[int]) -> Iterator[tuple[int, Arc]]:
    """From each bundle in turn, so that a large one does not crowd the others out."""
    for turn in zip_longest(*(bundle.arcs for bundle in around)):
        for bundle, arc in zip(around, turn, strict=True):
            if arc and arc.beyond(bundle.entity) not in shown:
                yield arc.beyond(bundle.entity), arc
