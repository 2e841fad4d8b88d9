"""The graph at a glance."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from annotator.models import Entity, Project
from annotator.queries.graph.choice import Choice
from annotator.queries.graph.entities import in_graph
from annotator.queries.graph.lens import Arc, Lens, Scene, entities_by_id

_CANDIDATES = 150
_IN_THE_PICTURE = 30


class Overview(NamedTuple):
    entities_by_type: dict[int, int]
    facts_by_relation: dict[int, int]
    best_connected: list[tuple[Entity, int]]
    scene: Scene


def chosen_entities(project: Project, choice: Choice) -> QuerySet[Entity]:
    if choice.is_everything:
        return in_graph(project)
    facts = choice.facts(project)
    return in_graph(project).filter(Q(pk__in=facts.values("head")) | Q(pk__in=facts.values("tail")))


def overview(lens: Lens) -> Overview:
    project, choice = lens.project, lens.choice
    by_type = chosen_entities(project, choice).values_list("type").annotate(Count("pk"))
    by_relation = choice.facts(project).values_list("relation").annotate(Count("pk"))
    degrees = _best_connected(lens)
    entities = entities_by_id(list(degrees))
    shown, arcs = _backbone(list(degrees), lens.arcs_among(list(degrees), 20 * _CANDIDATES))
    return Overview(
        dict(by_type),
        dict(by_relation),
        [(entities[pk], degree) for pk, degree in degrees.items()],
        Scene({pk: entities[pk] for pk in shown}, arcs),
    )


def _best_connected(lens: Lens) -> dict[int, int]:
    if lens.choice.is_everything:
        entities = in_graph(lens.project).filter(Q(type__in=lens.types) if lens.types else Q())
        return dict(entities.order_by("-degree", "key").values_list("pk", "degree")[:_CANDIDATES])
    degrees: Counter[int] = Counter()
    for end in ("head", "tail"):
        typed = Q(**{f"{end}__type__in": lens.types}) if lens.types else Q()
        facts = lens.choice.facts(lens.project).filter(typed)
        degrees.update(dict(facts.values_list(end).annotate(Count("pk"))))
    return dict(degrees.most_common(_CANDIDATES))


def _backbone(ranked: list[int], arcs: list[Arc]) -> tuple[list[int], list[Arc]]:
    """A tree that grows towards the best connected, and a few strong facts across it."""
    rank = {entity: place for place, entity in enumerate(ranked)}
    touching = defaultdict(list)
    for arc in arcs:
        touching[arc.head].append(arc)
        touching[arc.tail].append(arc)
    roots = (entity for entity in ranked if entity in touching)
    depth: dict[int, int] = {}
    tree: list[Arc] = []
    branches: Counter[int] = Counter()
    while len(depth) < _IN_THE_PICTURE:
        # Long chains and crowded forks both need more room than a screen has.
        onward = [
            (rank[arc.beyond(end)] + 6 * steps**2 + 5 * branches[end], -arc.evidence, end, arc)
            for end, steps in depth.items()
            for arc in touching[end]
            if arc.beyond(end) not in depth
        ]
        if onward:
            *_, end, arc = min(onward)
            depth[arc.beyond(end)] = depth[end] + 1
            branches[end] += 1
            tree.append(arc)
            continue
        root = next((entity for entity in roots if entity not in depth), None)
        if root is None or len(depth) == _IN_THE_PICTURE - 1:
            break
        depth[root] = 0
    across = [arc for arc in arcs if arc.head in depth and arc.tail in depth and arc not in tree]
    spare = max(4, _IN_THE_PICTURE - len(tree))
    return list(depth) or ranked[:_IN_THE_PICTURE], tree + across[:spare]
