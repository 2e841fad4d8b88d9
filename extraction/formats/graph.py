"""The graph as the export formats see it."""

from typing import NamedTuple


class Node(NamedTuple):
    id: str
    name: str
    type: str


class Edge(NamedTuple):
    """A fact, with the first of its evidence."""

    head: Node
    relation: str
    tail: Node
    evidence: int
    file: str
    line: int
    quote: str
