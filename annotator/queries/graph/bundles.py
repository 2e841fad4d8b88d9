"""An entity's facts by relation and direction. Of a hub, only a bounded number are read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Count, F, QuerySet

from annotator.models import Entity, Fact
from annotator.queries.graph.lens import OTHER, Arc, Bundle, End, Lens
from annotator.queries.paging import count_up_to, passing

_READ_WHOLE = 200  # an entity's facts; one with more is a hub
_GLIMPSED, _HUBS_GLIMPSED = 30, 4
_MOST_TRIED = 1000  # of a hub's facts, against the filters that no index holds


def bundles(lens: Lens, entities: Sequence[int], most: int = 24) -> list[Bundle]:
    found, hubs = _small_ones(lens, entities)
    for hub in hubs:
        (_add_hub if lens == _indexed(lens) else _try_hub)(found, lens, hub, most)
    return found.best(most)


def glimpses(lens: Lens, entities: Sequence[int], most: int) -> list[Bundle]:
    """For a further ring, where a hub is not counted and any few of its facts will do."""
    found, hubs = _small_ones(lens, entities)
    for end in OTHER if hubs else ():
        firsts = (_at(_indexed(lens), end, [hub])[:_GLIMPSED] for hub in hubs[:_HUBS_GLIMPSED])
        found.add_all(end, lens.arcs(_tried(lens, end, hubs, firsts)))
    return found.best(most)


def count_around(lens: Lens, entity: int) -> int | None:
    """Its facts, if the index alone can tell."""
    if lens != _indexed(lens):
        return None
    return sum(_at(lens, end, [entity]).count() for end in OTHER)


class _Bundles:
    def __init__(self, lens: Lens) -> None:
        self._relations = lens.project.catalogue.relations.by_id
        self._found: dict[tuple[int, int, str], Bundle] = {}

    def of(self, entity: int, relation: int, end: End) -> Bundle:
        side = None if self._relations[relation].symmetric else end
        return self._found.setdefault(
            (entity, relation, side or ""), Bundle(entity, relation, side)
        )

    def add_all(self, end: End, arcs: Iterable[Arc]) -> None:
        for arc in arcs:
            bundle = self.of(getattr(arc, end), arc.relation, end)
            bundle.arcs.append(arc)
            bundle.total += 1

    def best(self, most: int) -> list[Bundle]:
        for bundle in self._found.values():
            bundle.arcs = sorted(bundle.arcs, key=lambda arc: (-arc.evidence, arc.id))[:most]
        return [self._found[key] for key in sorted(self._found)]


def _small_ones(lens: Lens, entities: Sequence[int]) -> tuple[_Bundles, list[int]]:
    """Their bundles, and the hubs that are left."""
    rows = Entity.objects.filter(pk__in=entities, degree__gt=_READ_WHOLE)
    found, hubs = _Bundles(lens), set(rows.values_list("pk", flat=True))
    if small := [pk for pk in entities if pk not in hubs]:
        for end in OTHER:
            found.add_all(end, lens.arcs(_at(lens, end, small)))
    return found, sorted(hubs)


def _add_hub(found: _Bundles, lens: Lens, hub: int, most: int) -> None:
    for size, end, relation in _sizes(lens, hub):
        bundle = found.of(hub, relation, end)
        bundle.arcs += lens.arcs(_best_first(lens, hub, end, relation), most)
        bundle.total += size


def _try_hub(found: _Bundles, lens: Lens, hub: int, most: int) -> None:
    """Exact if the tags have little evidence. Otherwise each bundle's best facts are tried."""
    indexed, tried = _indexed(lens), defaultdict[End, list[QuerySet[Any]]](list)
    tagged = lens.choice.leads(lens.project)[0] if lens.choice.tags else None
    if tagged is not None and count_up_to(_MOST_TRIED, tagged) is not None:
        tried.update(
            {
                end: [passing(_at(indexed, end, [hub]), Fact.objects.filter(pk__in=tagged))]
                for end in OTHER
            }
        )
    else:
        sizes, left = _sizes(indexed, hub), _MOST_TRIED
        for done, (size, end, relation) in enumerate(sizes):
            share = min(size, left // (len(sizes) - done))
            left -= share
            tried[end].append(_best_first(indexed, hub, end, relation)[:share])
            if share < size:
                found.of(hub, relation, end).is_counted = False
    best = defaultdict(list)
    for end, some in tried.items():
        passed = _tried(lens, end, [hub], some).order_by("-sources", "pk")
        for pk, relation in passed.values_list("pk", "relation"):
            found.of(hub, relation, end).total += 1
            best[relation, end].append(pk)
    ends = {pk: end for (_, end), ids in best.items() for pk in ids[:most]}
    for arc in lens.arcs(Fact.objects.filter(pk__in=ends)):
        found.of(hub, arc.relation, ends[arc.id]).arcs.append(arc)


def _sizes(lens: Lens, hub: int) -> list[tuple[int, End, int]]:
    return sorted(
        (size, end, relation)
        for end in OTHER
        for relation, size in _at(lens, end, [hub])
        .values_list("relation")
        .annotate(size=Count("*"))
    )


def _best_first(lens: Lens, hub: int, end: End, relation: int) -> QuerySet[Any]:
    return _at(lens, end, [hub]).filter(relation=relation).order_by("-sources", OTHER[end])


def _tried(lens: Lens, end: End, hubs: list[int], some: Iterable[QuerySet[Any]]) -> QuerySet[Any]:
    ids = [pk for facts in some for pk in facts.values_list("pk", flat=True)]
    return passing(_at(lens, end, hubs), Fact.objects.filter(pk__in=ids))


def _indexed(lens: Lens) -> Lens:
    """With only the filters that the index of an entity's facts can apply."""
    return replace(lens, types=(), choice=replace(lens.choice, tags=()))


def _at(lens: Lens, end: End, entities: list[int]) -> QuerySet[Any]:
    """A fact that leads back to its own head is counted there."""
    facts = lens.facts_at(end, entities)
    return facts.exclude(head=F("tail")) if end == "tail" else facts
