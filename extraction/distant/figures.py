"""What distant labelling made, for people to check. Every command loads this, so no numpy."""

from dataclasses import dataclass
from typing import NamedTuple

from extraction.types import Mention


class Quote(NamedTuple):
    text: str
    head: Mention
    tail: Mention


@dataclass(frozen=True)
class ClassSummary:
    relation: str | None  # None is NA
    instances: int
    bags: int
    single_sentence_bags: int
    examples: list[Quote]


class NameCount(NamedTuple):
    name: str  # as one text spells it
    type: str
    matches: int


@dataclass(frozen=True)
class Summary:
    passages: int
    names: int
    instances: int
    bags: int
    single_sentence_bags: int
    classes: list[ClassSummary]  # NA first
    commonest_names: list[NameCount]

    @property
    def na_share(self) -> float:
        return self.classes[0].bags / max(1, self.bags)
