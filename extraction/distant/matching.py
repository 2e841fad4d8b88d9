"""Finds the graph's names in a sentence."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from ahocorasick_rs import AhoCorasick

from extraction.text.names import fold, fold_with_origins, splits_a_word
from extraction.types import Entity, Fact, Mention

# One slip among many uses should not cost a common name all its matches.
_CLEAR_MAJORITY = 0.75


def folded(entity: Entity) -> Entity:
    return Entity(fold(entity.name), entity.type)


def folded_fact(fact: Fact) -> Fact:
    return Fact(folded(fact.head), fact.relation, folded(fact.tail))


def entity_of(mention: Mention, text: str) -> Entity:
    return Entity(fold(mention.name_in(text)), mention.type)


def clearly_typed(uses: Iterable[Entity]) -> list[Entity]:
    """Each folded name with its usual type. A name whose type is in doubt is dropped."""
    types: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, entity_type in map(folded, uses):
        types[name][entity_type] += 1
    return sorted(
        Entity(name, entity_type)
        for name, counts in types.items()
        for entity_type, count in counts.items()
        if name and count >= _CLEAR_MAJORITY * counts.total()
    )


class Matcher:
    def __init__(self, entities: Sequence[Entity]) -> None:
        """`entities` are as `clearly_typed` gives them."""
        self.entities = entities
        self._automaton = AhoCorasick([entity.name for entity in entities])

    def longest(self, text: str) -> list[Mention]:
        """Matches that do not overlap: the leftmost wins, then the longest."""
        kept: list[Mention] = []
        for mention in sorted(self.every(text), key=lambda m: (m.start, -m.end)):
            if not kept or kept[-1].end <= mention.start:
                kept.append(mention)
        return kept

    def every(self, text: str) -> Iterable[Mention]:
        """All matches of whole words, nested and overlapping ones too."""
        haystack, origins = fold_with_origins(text)
        for index, first, past in self._automaton.find_matches_as_indexes(haystack, True):
            name, entity_type = self.entities[index]
            start, end = origins[first], origins[past - 1] + 1
            if fold(text[start:end]) != name:  # "cafe" is not "café"
                continue
            if name[0].isascii() and _inside_a_word(text, start):
                continue
            if not (fold(text[end - 1])[0].isascii() and _inside_a_word(text, end)):
                yield Mention(start, end, entity_type)


def _inside_a_word(text: str, offset: int) -> bool:
    """Full-width and accented letters make words too, so they are folded first."""
    before, after = text[offset - 1 : offset], text[offset : offset + 1]
    return splits_a_word(fold(before)[:1] + fold(after)[:1], 1)
