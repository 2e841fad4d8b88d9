"""The graph as the export formats see it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

from extraction.types import Language, Schema

Item = TypeVar("Item")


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


def batches(items: Iterable[Item], size: int = 500) -> Iterator[list[Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
