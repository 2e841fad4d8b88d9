"""Which mentions of a sentence are worth asking about together."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from extraction.types import Entity, Mention


class Reach(NamedTuple):
    """How far a mention looks for a partner. It keeps the pairs linear in the mentions."""

    characters: int
    mentions: int
    nested: bool = True  # whether, in a complete passage, it also looks inside longer names


def nearby_pairs(
    mentions: Sequence[Mention], entities: Sequence[Entity], reach: Reach
) -> Iterator[tuple[int, int]]:
    """Indexes into the sorted mentions, each pair in both directions.

    Of a repeated name only the nearest occurrence is paired, and no name with itself.
    """
    for left, mention in enumerate(mentions):
        seen = set()
        for right in range(left + 1, min(left + 1 + reach.mentions, len(mentions))):
            gap = mentions[right].start - mention.end
            if gap < 0:
                continue
            if gap > reach.characters or entities[right] == entities[left]:
                break
            if entities[right] not in seen:
                seen.add(entities[right])
                yield left, right
                yield right, left
