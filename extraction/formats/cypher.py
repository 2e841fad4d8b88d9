"""A script for cypher-shell that is safe to run twice. Each statement is one line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import TypeVar

from extraction.formats.graph import Edge, Node

_BATCH = 500
# With ";" escaped too, even a loader that splits the script at semicolons reads it rightly.
_NEEDS_CODE = re.compile("[\0-\x1f\x7f\x85\u2028\u2029;]")

Item = TypeVar("Item", Node, Edge)


def write(nodes: Iterable[Node], edges: Iterable[Edge]) -> Iterator[bytes]:
    """Nodes ordered by type and edges by relation give the fewest statements."""
    yield b"CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;\n"
    for type_name, of_type in groupby(nodes, key=lambda node: node.type):
        merge = f"MERGE (n:Entity:{_name(type_name)} {{id: row.id}}) SET n.name = row.name"
        for batch in _batches(of_type):
            yield _statement((f"id: {_text(n.id)}, name: {_text(n.name)}" for n in batch), merge)
    for relation, of_relation in groupby(edges, key=lambda edge: edge.relation):
        merge = (
            "MATCH (h:Entity {id: row.head}) MATCH (t:Entity {id: row.tail}) "
            f"MERGE (h)-[r:{_name(relation)}]->(t) SET r.evidence = row.evidence, "
            "r.file = row.file, r.line = row.line, r.quote = row.quote"
        )
        for edge_batch in _batches(of_relation):
            yield _statement(map(_edge_row, edge_batch), merge)


def _edge_row(edge: Edge) -> str:
    return (
        f"head: {_text(edge.head.id)}, tail: {_text(edge.tail.id)}, evidence: {edge.evidence}, "
        f"file: {_text(edge.file)}, line: {edge.line}, quote: {_text(edge.quote)}"
    )


def _statement(rows: Iterable[str], clause: str) -> bytes:
    return f"UNWIND [{', '.join(f'{{{row}}}' for row in rows)}] AS row {clause};\n".encode()


def _batches(items: Iterator[Item]) -> Iterator[list[Item]]:
    while batch := list(islice(items, _BATCH)):
        yield batch


def _text(value: str) -> str:
    escaped = value.replace("\\", "\\\\").replace("'", "\\'").replace("\n", "\\n")
    return "'" + _NEEDS_CODE.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped) + "'"


def _name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
