"""What the explorer looks through, and the parts that its pictures are made of."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from django.db.models import Q, QuerySet

from annotator.models import Entity, Fact, Project
from annotator.queries.graph.choice import EVERYTHING, Choice

End = Literal["head", "tail"]
OTHER: dict[End, End] = {"head": "tail", "tail": "head"}
LEAVING: dict[str, End] = {"out": "head", "in": "tail"}  # by direction


class Arc(NamedTuple):
    """A fact."""

    id: int
    head: int
    relation: int
    tail: int
    evidence: int

    def beyond(self, entity: int) -> int:
        return self.tail if entity == self.head else self.head


@dataclass
class Bundle:
    """An entity's facts of one relation and direction."""

    entity: int
    relation: int
    end: End | None  # where the entity stands; None if the relation is symmetric
    total: int = 0
    is_counted: bool = True  # or there may be more than the total
    arcs: list[Arc] = field(default_factory=list)  # those with the most evidence

    def holds(self, arc: Arc) -> bool:
        ends = [getattr(arc, self.end)] if self.end else [arc.head, arc.tail]
        return arc.relation == self.relation and self.entity in ends


@dataclass
class Scene:
    entities: dict[int, Entity]  # the first is in the middle
    arcs: list[Arc]
    unshown: list[tuple[Bundle, int]] = field(default_factory=list)  # and how many of its facts
    bundles: dict[int, list[Bundle]] = field(default_factory=dict)  # of those that are opened
    is_full: bool = False


@dataclass(frozen=True)
class Lens:
    project: Project
    choice: Choice = EVERYTHING
    types: tuple[int, ...] = ()  # of the entities that are reached; none is all
    leaving: End | None = None  # "head" follows the arrows, and "tail" goes against them
    avoided: tuple[int, ...] = ()

    @property
    def is_clear(self) -> bool:
        return self == Lens(self.project)

    def leading_on(self, end: End, entities: list[int]) -> Q:
        """Facts that lead on from these entities, which stand at that end. The choice is apart."""
        facts, other = Q((f"{end}__in", entities)), OTHER[end]
        if self.leaving == other:
            facts &= Q(relation__in=[r.pk for r in self.project.catalogue.relations if r.symmetric])
        if self.types:
            facts &= Q((f"{other}__type__in", self.types))
        if self.avoided:
            facts &= ~Q((f"{other}__in", self.avoided))
        return facts

    def facts_at(self, end: End, entities: list[int]) -> QuerySet[Any]:
        facts = Fact.objects.filter(self.leading_on(end, entities))
        return self.choice.passing(self.project, facts)

    def arcs(self, facts: QuerySet[Any], most: int | None = None) -> list[Arc]:
        """Of facts that pass."""
        counted: QuerySet[Any] = self.choice.counted(self.project, facts)
        rows = counted.values_list("pk", "head", "relation", "tail", "count")
        return list(map(Arc._make, rows[:most]))

    def arcs_among(self, entities: list[int], most: int) -> list[Arc]:
        facts = Fact.objects.filter(head__in=entities, tail__in=entities)
        arcs = self.arcs(self.choice.passing(self.project, facts))
        return sorted(arcs, key=lambda arc: (-arc.evidence, arc.id))[:most]


def entities_by_id(ids: list[int]) -> dict[int, Entity]:
    """In that order."""
    found = Entity.objects.in_bulk(ids)
    return {pk: found[pk] for pk in ids}
