"""The plain data that formats, models and scoring share.

Offsets are Unicode code points, end exclusive.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

Language = Literal["zh", "en"]
Kind = tuple[str, str, str]  # of a triple: head type, relation, tail type

Stage = Literal[
    "reading",
    "storing",
    "removing",
    "counting",
    "rewriting",
    "comparing",
    "encoder",
    "distant",
    "vectors",
    "training",
    "scoring",
    "predicting",
    "waiting",
    "copying",
]

# Called often with the share of the stage that is done. It may raise to stop the work.
Progress = Callable[[Stage, float], None]


def no_progress(stage: Stage, done: float) -> None:
    """The progress callback of a caller that does not watch."""


class Mention(NamedTuple):
    start: int
    end: int
    type: str

    def shifted(self, by: int) -> "Mention":
        return Mention(self.start + by, self.end + by, self.type)

    def overlaps(self, other: "Mention") -> bool:
        return self.start < other.end and other.start < self.end

    def name_in(self, text: str) -> str:
        return text[self.start : self.end]


class Triple(NamedTuple):
    head: Mention
    relation: str
    tail: Mention

    @classmethod
    def read(cls, stored: Sequence[Any]) -> "Triple":
        """From the nested lists that JSON makes of one."""
        head, relation, tail = stored
        return cls(Mention(*head), relation, Mention(*tail))

    @property
    def place(self) -> tuple[int, int, str, int, int]:
        """Spans and relation without the types: what a verdict is about."""
        return (self.head.start, self.head.end, self.relation, self.tail.start, self.tail.end)

    @property
    def kind(self) -> Kind:
        return (self.head.type, self.relation, self.tail.type)

    @property
    def extent(self) -> tuple[int, int]:
        return (min(self.head.start, self.tail.start), max(self.head.end, self.tail.end))

    def shifted(self, by: int) -> "Triple":
        return Triple(self.head.shifted(by), self.relation, self.tail.shifted(by))

    def fact_in(self, text: str) -> "Fact":
        head, tail = (Entity(end.name_in(text), end.type) for end in (self.head, self.tail))
        return Fact(head, self.relation, tail)

    def reversed(self) -> "Triple":
        return Triple(self.tail, self.relation, self.head)


class Prediction(NamedTuple):
    triple: Triple
    score: float


class Supported(NamedTuple):
    """A bag model's prediction."""

    triple: Triple
    score: float  # the bag's
    sentence: float  # what this sentence scores alone


class Labels(NamedTuple):
    """What is marked in one text. `mentions` includes both ends of every triple."""

    mentions: frozenset[Mention] = frozenset()
    triples: frozenset[Triple] = frozenset()

    @classmethod
    def of(cls, triples: Iterable[Triple], mentions: Iterable[Mention] = ()) -> "Labels":
        triples = frozenset(triples)
        ends = (mention for triple in triples for mention in (triple.head, triple.tail))
        return cls(frozenset((*mentions, *ends)), triples)


class Additions(NamedTuple):
    """What the ontology has gained since a text was completed. Nobody looked for it there."""

    types: frozenset[str] = frozenset()
    kinds: frozenset[Kind] = frozenset()


class Example(NamedTuple):
    """A text and what people have said of it.

    Unless it is `complete`, whatever is neither labelled nor `rejected` is unknown, not false.
    """

    text: str
    labels: Labels = Labels()
    rejected: frozenset[Triple] = frozenset()
    complete: bool = False
    additions: Additions = Additions()

    def vouches_for(self, triple: Triple) -> bool:
        """Whether the triple would have been labelled if it held."""
        return self.complete and triple.kind not in self.additions.kinds


def added_kinds(examples: Iterable[Example]) -> frozenset[Kind]:
    """Those that some of the complete examples say nothing of."""
    return frozenset[Kind]().union(*{example.additions.kinds for example in examples})


class Entity(NamedTuple):
    name: str
    type: str


class Fact(NamedTuple):
    head: Entity
    relation: str
    tail: Entity


@dataclass(frozen=True)
class Schema:
    """The ontology as a model needs it. The negative class is not among the relations."""

    entity_types: tuple[str, ...]
    pairs: Mapping[str, frozenset[tuple[str, str]]]  # relation: its (head type, tail type)
    symmetric: frozenset[str] = frozenset()

    @property
    def relations(self) -> tuple[str, ...]:
        return tuple(self.pairs)

    @property
    def kinds(self) -> frozenset[Kind]:
        return frozenset((h, r, t) for r, pairs in self.pairs.items() for h, t in pairs)

    def both_ways(self, kinds: Iterable[Kind]) -> set[Kind]:
        kinds = set(kinds)
        return kinds | {(t, r, h) for h, r, t in kinds if r in self.symmetric}

    def without_untaught(self, added: Iterable[Kind], taught: Iterable[Kind]) -> "Schema":
        """With no example for or against an added kind, a model's score for it would be noise."""
        gone = set(added) - self.both_ways(taught)
        pairs = {
            relation: frozenset((h, t) for h, t in allowed if (h, relation, t) not in gone)
            for relation, allowed in self.pairs.items()
        }
        return replace(self, pairs=pairs)

    def allows(self, head_type: str, relation: str, tail_type: str) -> bool:
        return (head_type, tail_type) in self.pairs.get(relation, ())

    def canonical(self, triple: Triple) -> Triple:
        """A symmetric relation runs from the earlier mention to the later one."""
        if triple.relation in self.symmetric and triple.tail < triple.head:
            return triple.reversed()
        return triple


class ExtractionError(Exception):
    """A fault in the input or set-up, with a message for the person who can mend it."""


class TooLittleDataError(ExtractionError):
    """There is nothing for this model to learn from yet."""


class EncoderUnavailableError(ExtractionError):
    """The encoder is neither a readable folder nor could it be downloaded."""

    def __init__(self, encoder: str) -> None:
        super().__init__(f"The encoder {encoder} could not be downloaded or read.")
        self.encoder = encoder
