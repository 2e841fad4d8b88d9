"""The same short sentences for every tool, with the triples that people gave them."""

from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import read_examples
from extraction.text.sentences import sentences
from extraction.types import Labels, Triple

DIGITS = 6
_LENGTHS = range(10, 32)  # one line in each tool's editor


class Sentence(NamedTuple):
    text: str
    triples: frozenset[Triple]

    @property
    def labels(self) -> Labels:
        return Labels.of(self.triples)

    @property
    def first(self) -> "Sentence":
        """With the one triple that is labelled when it comes up."""
        return Sentence(self.text, frozenset([min(self.triples)]))


def numbered(data: Path, count: int) -> list[Sentence]:
    """There are not enough, so they repeat. Each begins with its index, to make them differ."""
    found = []
    for number, (text, triples) in enumerate(islice(cycle(list(_real(data))), count)):
        lead = f"{number:0{DIGITS}}号："
        found.append(Sentence(lead + text, frozenset(t.shifted(len(lead)) for t in triples)))
    return found


def _real(data: Path) -> Iterator[Sentence]:
    for text, labels, *_ in read_examples(data / "fault" / "train.jsonl"):
        for start, end in sentences(text):
            own = [t for t in labels.triples if start <= t.extent[0] and t.extent[1] <= end]
            sentence = text[start:end].rstrip()
            # Pages collapse white space, and a drag cannot begin inside another mention.
            can_be_dragged = sentence.split() == [sentence] and not any(
                head.overlaps(tail) for head, _, tail in own
            )
            if own and len(sentence) in _LENGTHS and can_be_dragged:
                yield Sentence(sentence, frozenset(triple.shifted(-start) for triple in own))
