"""As many of the facts around an entity as a picture can hold."""

from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from annotator.queries.graph.bundles import bundles, glimpses
from annotator.queries.graph.lens import Arc, Bundle, Lens, Scene, entities_by_id

MOST_ENTITIES = 100
_AROUND_THE_CENTRE = 24
_AROUND_AN_OPENED_ONE = 10
_IN_A_FURTHER_RING = 20


def neighbourhood(lens: Lens, centre: int, depth: int = 1, opened: Sequence[int] = ()) -> Scene:
    """An opened entity shows its own neighbours too, if it is in the picture."""
    shown, drawn = [centre], dict[int, Arc]()

    def reach(around: Sequence[Bundle], most: int) -> list[int]:
        before = len(shown)
        for entity, arc in islice(_unseen(around, shown), min(most, MOST_ENTITIES - before)):
            shown.append(entity)
            drawn[arc.id] = arc
        return shown[before:]

    counted = bundles(lens, [centre], _AROUND_THE_CENTRE)
    ring = reach(counted, _AROUND_THE_CENTRE // min(depth, 2))
    for _ in range(depth - 1):
        ring = reach(glimpses(lens, ring, _AROUND_AN_OPENED_ONE), _IN_A_FURTHER_RING)
    further = bundles(lens, [entity for entity in opened if entity != centre], _AROUND_THE_CENTRE)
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
