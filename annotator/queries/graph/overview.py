"""The graph at a glance."""

from collections import Counter, defaultdict
from itertools import islice
from typing import NamedTuple

from django.db.models import Q, QuerySet

from annotator.models import Entity, Fact, Project
from annotator.queries.graph.choice import Choice
from annotator.queries.graph.entities import in_graph
from annotator.queries.graph.lens import Arc, Lens, Scene, entities_by_id
from annotator.queries.graph.tallies import entities_by_type, facts_by_relation

_CANDIDATES = 100
_IN_THE_PICTURE = 30
_BEST = 10
_READ_WHOLE = 10_000  # facts in the project
_SAMPLE = 1200


class Overview(NamedTuple):
    entities_by_type: dict[int, int]
    facts_by_relation: dict[int, int]
    best_connected: list[tuple[Entity, int]]
    scene: Scene
    is_part: bool


def chosen_entities(project: Project, choice: Choice) -> QuerySet[Entity]:
    if choice.is_everything:
        return in_graph(project)
    facts = choice.facts(project)
    return in_graph(project).filter(Q(pk__in=facts.values("head")) | Q(pk__in=facts.values("tail")))


def overview(lens: Lens) -> Overview:
    """Filters that pass many facts of a large graph give an overview of some of those."""
    project, is_part = lens.project, False
    if lens.choice.is_everything:
        by_type, by_relation = entities_by_type(project), facts_by_relation(project)
        entities = in_graph(project).filter(Q(type__in=lens.types) if lens.types else Q())
        degrees = dict(
            entities.order_by("-degree", "key").values_list("pk", "degree")[:_CANDIDATES]
        )
        among = lens.arcs_among(list(degrees), 20 * _CANDIDATES)
    else:
        facts, is_part = _passing(lens)
        ends = Counter(
            end for _, _, *pair in facts for end in set(zip(pair[::2], pair[1::2], strict=True))
        )
        by_type = Counter(type_id for _, type_id in ends)
        by_relation = Counter(fact[1] for fact in facts)
        wanted = (row for row in ends.most_common() if row[0][1] in (lens.types or by_type))
        degrees = {entity: degree for (entity, _), degree in islice(wanted, _CANDIDATES)}
        joining = [f[0] for f in facts if f[2] in degrees and f[4] in degrees][: 20 * _CANDIDATES]
        among = lens.arcs(Fact.objects.filter(pk__in=joining))
        among.sort(key=lambda arc: (-arc.evidence, arc.id))
    shown, drawn = _backbone(list(degrees), among)
    found = entities_by_id([*shown, *islice(degrees, _BEST)])
    return Overview(
        by_type,
        by_relation,
        [(found[pk], degree) for pk, degree in islice(degrees.items(), _BEST)],
        Scene({pk: found[pk] for pk in shown}, drawn),
        is_part,
    )


def _passing(lens: Lens) -> tuple[list[tuple[int, ...]], bool]:
    """Facts with their ends' types, and whether there are more."""
    project, choice = lens.project, lens.choice
    facts, is_part = choice.facts(project), False
    if facts_by_relation(project).total() > _READ_WHOLE:
        samples = [list(lead[: _SAMPLE + 1]) for lead in choice.leads(project)]
        ids = min(samples, key=len)
        facts = choice.passing(project, Fact.objects.filter(pk__in=ids))
        is_part = len(ids) > _SAMPLE
    columns = "pk", "relation", "head", "head__type", "tail", "tail__type"
    return list(facts.values_list(*columns)), is_part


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
