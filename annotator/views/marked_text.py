"""A passage to read, with its mentions marked and its triples listed."""

import re
from itertools import pairwise
from typing import NamedTuple

from extraction.types import Labels, Mention
from ontology.catalogue import Catalogue


class Tint(NamedTuple):
    """A type as it is shown. One that the ontology lacks has no colour."""

    label: str
    colour: str


class Piece(NamedTuple):
    text: str
    tint: Tint | None  # of the innermost mention
    ending: list[Tint]  # of the mentions that end with it
    is_hit: bool


class MarkedText(NamedTuple):
    pieces: list[Piece]
    triples: list[tuple[str, Tint, str, str, Tint]]  # head, its type, relation, tail, its type


def marked(text: str, labels: Labels, catalogue: Catalogue, words: str = "") -> MarkedText:
    def tint(mention: Mention) -> Tint:
        term = catalogue.types.find(mention.type)
        return Tint(term.label, term.colour) if term else Tint(mention.type, "")

    def relation(name: str) -> str:
        term = catalogue.relations.find(name)
        return term.label if term else name

    wanted = "|".join(map(re.escape, words.split()))
    hits = [hit.span() for hit in re.finditer(wanted, text, re.IGNORECASE)] if wanted else []
    mentions = sorted(labels.mentions, key=lambda m: (m.end - m.start, m))
    spans = [*hits, *(mention[:2] for mention in mentions)]
    pieces = []
    for start, end in pairwise(sorted({0, len(text), *(edge for span in spans for edge in span)})):
        around = [mention for mention in mentions if mention.start <= start < mention.end]
        ending = [tint(mention) for mention in around if mention.end == end and mention.type]
        is_hit = any(first <= start < last for first, last in hits)
        pieces.append(Piece(text[start:end], tint(around[0]) if around else None, ending, is_hit))
    triples = [
        (head.name_in(text), tint(head), relation(name), tail.name_in(text), tint(tail))
        for head, name, tail in sorted(labels.triples)
    ]
    return MarkedText(pieces, triples)
