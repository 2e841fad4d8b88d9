"""How far two people's labels agree, summed over the texts that both labelled."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Set
from dataclasses import dataclass, field
from typing import Literal

from extraction.scoring import Counts
from extraction.types import Labels

Level = Literal["mention", "triple"]
Names = tuple[str, ...]  # the sorted types of one span, or relations of one pair of spans


@dataclass
class Agreement:
    texts: int = 0
    both: Counter[tuple[Level, str]] = field(default_factory=Counter)
    first: Counter[tuple[Level, str]] = field(default_factory=Counter)
    second: Counter[tuple[Level, str]] = field(default_factory=Counter)
    # For each ordered pair of spans that both people linked: what each of them called it.
    shared_pairs: Counter[tuple[Names, Names]] = field(default_factory=Counter)

    def add(self, one: Labels, other: Labels) -> None:
        self.texts += 1
        common = Labels(one.mentions & other.mentions, one.triples & other.triples)
        for counter, labels in ((self.both, common), (self.first, one), (self.second, other)):
            for mention in labels.mentions:
                counter["mention", mention.type] += 1
            for triple in labels.triples:
                counter["triple", triple.relation] += 1
        for names in _on_shared_places(_relations(one), _relations(other)):
            self.shared_pairs[names] += 1

    @classmethod
    def total(cls, parts: Iterable["Agreement"]) -> "Agreement":
        total = cls()
        for part in parts:
            total.texts += part.texts
            total.both += part.both
            total.first += part.first
            total.second += part.second
            total.shared_pairs += part.shared_pairs
        return total

    def counts(self, level: Level, name: str | None = None) -> Counts:
        """Spans, mention types and relation must be exact."""
        return Counts(
            *(
                sum(n for key, n in counter.items() if key[0] == level and name in (None, key[1]))
                for counter in (self.both, self.first, self.second)
            )
        )

    def f1(self, level: Level, name: str | None = None) -> float | None:
        """None where neither person marked any."""
        counts = self.counts(level, name)
        return counts.f1 if any(counts) else None

    def kappa(self, relation: str | None = None) -> float | None:
        """Cohen's kappa over all relations, or of one against the rest. None if undefined."""
        firsts: Counter[Hashable] = Counter()
        seconds: Counter[Hashable] = Counter()
        agreed = 0
        for names, n in self.shared_pairs.items():
            one, other = (relation in side if relation else side for side in names)
            firsts[one] += n
            seconds[other] += n
            agreed += n * (one == other)
        total = firsts.total()
        by_chance = sum(n * seconds[label] for label, n in firsts.items())
        if by_chance == total**2:
            return None
        return (agreed * total - by_chance) / (total**2 - by_chance)


def confusions(one: Labels, other: Labels) -> list[tuple[Level, str, str]]:
    """Each time the two gave different types to one span, or relations to one pair."""
    levels: dict[Level, list[tuple[Names, Names]]] = {
        "mention": _on_shared_places(_types(one), _types(other)),
        "triple": _on_shared_places(_relations(one), _relations(other)),
    }
    return [
        (level, min(mine, theirs), max(mine, theirs))
        for level, places in levels.items()
        for first, second in places
        for mine in set(first) - set(second)
        for theirs in set(second) - set(first)
    ]


def _types(labels: Labels) -> Set[tuple[Hashable, str]]:
    return {(mention[:2], mention.type) for mention in labels.mentions}


def _relations(labels: Labels) -> Set[tuple[Hashable, str]]:
    return {((triple.head[:2], triple.tail[:2]), triple.relation) for triple in labels.triples}


def _on_shared_places(*sides: Set[tuple[Hashable, str]]) -> list[tuple[Names, Names]]:
    names: defaultdict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, named in enumerate(sides):
        for place, name in named:
            names[place][side].append(name)
    return [(tuple(sorted(a)), tuple(sorted(b))) for a, b in names.values() if a and b]
