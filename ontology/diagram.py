"""Where the parts of an ontology's diagram go: head types, relations, and tail types.

Types stand on both sides, so no line crosses a label however many pairs there are.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from ontology.catalogue import Catalogue
from ontology.models import RelationType, Term
from ontology.spec import PairsSpec, grouped

WIDTH = 1040
_BOX_WIDTH, _BOX_HEIGHT, _ROW = 180, 28, 36
_LONGEST_LABEL = 20  # in half-width characters


@dataclass(frozen=True)
class Box:
    term: Term
    x: int
    y: int
    width: int = _BOX_WIDTH
    height: int = _BOX_HEIGHT

    @property
    def middle(self) -> int:
        return self.y + self.height // 2

    @property
    def text(self) -> str:
        room, label = _LONGEST_LABEL, self.term.label
        for position, character in enumerate(label):
            room -= 2 if east_asian_width(character) in "WF" else 1
            if room < 0:
                return label[: position - 1] + "…"
        return label


@dataclass(frozen=True)
class Link:
    """A relation from any of these heads to any of these tails."""

    box: Box
    heads: list[Box]
    tails: list[Box]

    @property
    def curves(self) -> str:
        incoming = (_curve(head, self.box) for head in self.heads)
        return "".join((*incoming, *(_curve(self.box, tail) for tail in self.tails)))

    @property
    def arrows(self) -> str:
        """At the tails, and for a symmetric relation at the heads too."""
        both_ways = self.heads if getattr(self.box.term, "symmetric", False) else []
        return "".join(
            (
                *(f"M{tail.x} {tail.middle}l-8 -4v8z" for tail in self.tails),
                *(f"M{head.x + head.width} {head.middle}l8 -4v8z" for head in both_ways),
            )
        )


@dataclass(frozen=True)
class Diagram:
    types: list[Box]
    links: list[Link]
    height: int
    width: int = WIDTH


def draw(catalogue: Catalogue, only: RelationType | None = None) -> Diagram:
    """Each relation once, with all its heads and tails; or `only` one, with its exact pairs."""
    types = catalogue.types.active
    pairs = defaultdict(list)
    for head, relation_id, tail in sorted(catalogue.pair_ids):
        pairs[relation_id].append(
            (catalogue.types.by_id[head].name, catalogue.types.by_id[tail].name)
        )
    groups = [
        (relation, group)
        for relation in ([only] if only else catalogue.relations.active)
        for group in (grouped if only else _outline)(pairs[relation.pk])
    ]
    heads = {name for _, group in groups for name in group.heads}
    tails = {name for _, group in groups for name in group.tails}
    # A type in no pair is still shown, where the whole ontology is.
    left = [term for term in types if term.name in heads or not (only or term.name in tails)]
    right = [term for term in types if term.name in tails]
    height = _ROW * max(len(left), len(groups), len(right))
    starts = {box.term.name: box for box in _column(left, 1, height)}
    ends = {box.term.name: box for box in _column(right, WIDTH - _BOX_WIDTH - 1, height)}
    middle = _column([relation for relation, _ in groups], (WIDTH - _BOX_WIDTH) // 2, height)
    links = [
        Link(box, [starts[name] for name in group.heads], [ends[name] for name in group.tails])
        for box, (_, group) in zip(middle, groups, strict=True)
    ]
    return Diagram([*starts.values(), *ends.values()], links, height)


def _outline(pairs: Sequence[tuple[str, str]]) -> list[PairsSpec]:
    ends = (tuple(dict.fromkeys(names)) for names in zip(*pairs, strict=True))
    return [PairsSpec(*ends)] if pairs else []


def _column(terms: Sequence[Term], x: int, height: int) -> list[Box]:
    return [
        Box(term, x, round(height * (row + 0.5) / len(terms) - _BOX_HEIGHT / 2))
        for row, term in enumerate(terms)
    ]


def _curve(start: Box, end: Box) -> str:
    left, bend = start.x + start.width, (start.x + start.width + end.x) // 2
    return f"M{left} {start.middle}C{bend} {start.middle} {bend} {end.middle} {end.x} {end.middle}"
