"""The names labelled in training, as hints on the tokens where they come up again."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from ahocorasick_rs import AhoCorasick
from numpy.typing import NDArray

from extraction.joint.tokens import Tokens
from extraction.types import Example, Schema

HINTS_PER_TYPE = 6  # two figures, each for a name's first token, its last, and all of it
_LONG_NAME = 6  # tokens

Passage = Sequence[tuple[Example, Tokens]]  # its windows
Tally = Mapping[str, NDArray[np.float32]]


@dataclass(frozen=True)
class Lexicon:
    """For each name: in how many passages it has each type, and last, in how many it is judged.

    A name is a string with one character for each token, so that it matches whole words in
    whatever case the encoder ignores.
    """

    counts: dict[str, list[int]]
    types: int

    @classmethod
    def of(cls, passages: Sequence[Passage], schema: Schema) -> "Lexicon":
        types = len(schema.entity_types)
        typed: dict[str, list[int]] = defaultdict(lambda: [0] * (types + 1))
        for name, kind in sorted({both for passage in passages for both in _labelled(passage)}):
            typed[name][schema.entity_types.index(kind)] = 1
        names, counts = cls(dict(typed), types), {name: np.zeros(types + 1) for name in typed}
        for passage in passages:
            for name, flags in names.tally(passage, schema).items():
                counts[name] += flags
        return cls({name: row.astype(int).tolist() for name, row in counts.items()}, types)

    def tally(self, passage: Passage, schema: Schema) -> Tally:
        """What one passage adds to the counts."""
        flags: Tally = defaultdict(lambda: np.zeros(self.types + 1, np.float32))
        for name, kind in _labelled(passage):
            if name in self.counts:
                flags[name][[schema.entity_types.index(kind), -1]] = 1
        for example, tokens in passage:
            if example.complete:
                added = list(map(schema.entity_types.index, example.additions.types))
                for name, _, _ in self._matches(tokens):
                    if not any(self.counts[name][kind] for kind in added):
                        flags[name][-1] = 1
        return flags

    def hints(self, tokens: Tokens, own: Tally | None = None) -> NDArray[np.float32]:
        """[tokens, hints]. A training passage leaves out its `own` tally, as if it were new."""
        hints = np.zeros((len(tokens.ids), 3, 2, self.types), np.float32)
        for name, start, end in self._matches(tokens):
            counts = np.subtract(self.counts[name], own.get(name, 0) if own else 0)
            typed, judged = counts[:-1], counts[-1]
            figures = typed / (judged + 1), (typed > 0) * min(1, (end - start) / _LONG_NAME)
            for place in (hints[start, 0], hints[end - 1, 1], hints[start:end, 2]):
                np.maximum(place, figures, out=place)
        return hints.reshape(len(hints), -1)

    @cached_property
    def _finder(self) -> tuple[list[str], AhoCorasick]:
        return list(self.counts), AhoCorasick(list(self.counts))

    def _matches(self, tokens: Tokens) -> list[tuple[str, int, int]]:
        names, finder = self._finder
        found = finder.find_matches_as_indexes(_spelled(tokens.ids), overlapping=True)
        return [(names[number], start, end) for number, start, end in found]


def _labelled(passage: Passage) -> Iterator[tuple[str, str]]:
    for example, tokens in passage:
        for start, end, kind in example.labels.mentions:
            yield _spelled(tokens.ids[tokens.owners[start] : tokens.owners[end - 1] + 1]), kind


def _spelled(ids: Sequence[int]) -> str:
    return "".join(chr(0x10000 + token) for token in ids)  # above the surrogates
