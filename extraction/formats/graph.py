"""The graph as the export formats see it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from extraction.types import Language, Schema


class Node(NamedTuple):
    id: str
    name: str
    type: str
    aliases: tuple[str, ...] = ()


class Edge(NamedTuple):
    """A fact, with the first of its evidence. The fields are columns of the CSV."""

    head: str
    head_type: str
    relation: str
    tail: str
    tail_type: str
    evidence: int = 1
    file: str = ""
    page: int | None = None
    line: int | None = None
    quote: str = ""
    head_id: str = ""
    tail_id: str = ""


class Term(NamedTuple):
    name: str
    labels: Mapping[str, str]  # by language
    definitions: Mapping[str, str]


@dataclass(frozen=True)
class Graph:
    project: str
    types: Sequence[Term]
    relations: Sequence[Term]
    schema: Schema
    nodes: Callable[[], Iterable[Node]]  # grouped by type
    edges: Callable[[], Iterable[Edge]]  # grouped by relation
    edition: str = ""  # if the script is to prune; it changes whenever the set of facts does
    language: Language = "zh"
