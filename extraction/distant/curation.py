"""What people have said of the graph as a whole, apart from any text."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from extraction.distant.matching import folded
from extraction.types import Entity, Fact

Alias = tuple[Entity, Entity]  # a name, and the one that it stands for


class Curation(NamedTuple):
    names: Sequence[Entity] = ()  # sought even without a fact
    aliases: Sequence[Alias] = ()
    retracted: Sequence[Fact] = ()


class Roots(dict[Entity, Entity]):
    """From a folded name to the entity that it stands for, which is itself if it is no alias."""

    def __missing__(self, entity: Entity) -> Entity:
        return entity

    @classmethod
    def of(cls, aliases: Iterable[Alias]) -> "Roots":
        return cls((folded(alias), folded(root)) for alias, root in aliases)

    def fact(self, fact: Fact) -> Fact:
        return Fact(self[fact.head], fact.relation, self[fact.tail])
