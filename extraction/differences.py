"""What several people's labels for one text share, and each point on which they part."""

from collections.abc import Callable, Hashable, Sequence, Set
from itertools import combinations
from typing import Literal, NamedTuple, TypeVar

from extraction.types import Labels, Mention, Triple

Kind = Literal["boundary", "type", "relation", "direction", "missed"]
_KINDS: tuple[Kind, ...] = ("boundary", "type", "relation", "direction", "missed")

Item = TypeVar("Item", Mention, Triple)
Holders = frozenset[int]  # positions in the sequence of labels


class Option(NamedTuple):
    holders: Holders
    triples: tuple[Triple, ...] = ()
    mentions: tuple[Mention, ...] = ()  # those outside any triple


class Difference(NamedTuple):
    """One decision: take one of the options, or none."""

    kinds: tuple[Kind, ...]
    options: tuple[Option, ...]


def shared(opinions: Sequence[Labels]) -> Labels:
    if not opinions:
        return Labels()
    return Labels(
        frozenset.intersection(*(opinion.mentions for opinion in opinions)),
        frozenset.intersection(*(opinion.triples for opinion in opinions)),
    )


def differences(opinions: Sequence[Labels]) -> list[Difference]:
    """In reading order, with omissions last, since they may use a mention that is in dispute.

    A disputed mention is one decision however many triples it serves.
    """
    found: dict[Hashable, Difference] = {}
    for rivals in _rivals([opinion.triples for opinion in opinions], _triple_kinds):
        kinds = _kinds_among(rivals, _triple_kinds, len(opinions))
        options = [Option(holders, (triple,)) for triple, holders in rivals.items()]
        cause = _cause(rivals) if {"boundary", "type"} >= set(kinds) else tuple(rivals)
        if earlier := found.get(cause):
            pairs = zip(earlier.options, options, strict=True)
            options = [Option(old.holders, old.triples + new.triples) for old, new in pairs]
        found[cause] = Difference(kinds, tuple(options))

    linked = Labels.of(triple for opinion in opinions for triple in opinion.triples).mentions
    for loose in _rivals([opinion.mentions - linked for opinion in opinions], _mention_kinds):
        found[tuple(loose)] = Difference(
            _kinds_among(loose, _mention_kinds, len(opinions)),
            tuple(Option(holders, mentions=(mention,)) for mention, holders in loose.items()),
        )
    return sorted(found.values(), key=_position)


def _rivals(
    held: Sequence[Set[Item]], kinds_between: Callable[[Item, Item], set[Kind] | None]
) -> list[dict[Item, Holders]]:
    """Groups of items that different people gave for the same thing, the most alike first."""
    holders = {
        item: frozenset(person for person, items in enumerate(held) if item in items)
        for item in set().union(*held)
    }
    disputed = sorted(item for item in holders if len(holders[item]) < len(held))
    alike = [
        (len(kinds), one, other)
        for one, other in combinations(disputed, 2)
        if (kinds := kinds_between(one, other))
    ]
    group_of = {item: frozenset([item]) for item in disputed}
    for _, one, other in sorted(alike):
        joined = group_of[one] | group_of[other]
        people = [person for item in joined for person in holders[item]]
        if len(people) == len(set(people)):
            group_of.update(dict.fromkeys(joined, joined))
    return [
        {item: holders[item] for item in sorted(group, key=lambda item: min(holders[item]))}
        for group in dict.fromkeys(group_of.values())
    ]


def _kinds_among(
    rivals: dict[Item, Holders],
    kinds_between: Callable[[Item, Item], set[Kind] | None],
    people: int,
) -> tuple[Kind, ...]:
    kinds = {kind for pair in combinations(rivals, 2) for kind in kinds_between(*pair) or ()}
    if sum(map(len, rivals.values())) < people:
        kinds.add("missed")
    return tuple(kind for kind in _KINDS if kind in kinds)


def _mention_kinds(one: Mention, other: Mention) -> set[Kind] | None:
    """How two mentions differ, or None if they are about different words."""
    if one.end <= other.start or other.end <= one.start:
        return None
    tests: dict[Kind, bool] = {"boundary": one[:2] != other[:2], "type": one.type != other.type}
    return {kind for kind, differs in tests.items() if differs}


def _triple_kinds(one: Triple, other: Triple) -> set[Kind] | None:
    readings = []
    for turned in (other, other.reversed()):
        heads, tails = _mention_kinds(one.head, turned.head), _mention_kinds(one.tail, turned.tail)
        if heads is not None and tails is not None:
            tests: dict[Kind, bool] = {
                "relation": one.relation != other.relation,
                "direction": turned is not other,
            }
            readings.append(heads | tails | {kind for kind, differs in tests.items() if differs})
    return min(readings, key=len, default=None)


def _cause(rivals: dict[Triple, Holders]) -> Hashable:
    """Who marked which of the mentions that make these triples differ."""
    common = shared([Labels.of([triple]) for triple in rivals]).mentions
    return tuple((people, Labels.of([t]).mentions - common) for t, people in rivals.items())


def _position(difference: Difference) -> tuple[bool, list[Mention]]:
    first = difference.options[0]
    return len(difference.options) == 1, sorted(Labels.of(first.triples, first.mentions).mentions)
