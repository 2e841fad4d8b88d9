"""A script for cypher-shell that is safe to run twice. Each statement is one line."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from extraction.batching import batched
from extraction.formats.graph import Edge, Graph, Node

# With ";" escaped too, even a loader that splits the script at semicolons reads it rightly.
_SPECIAL = re.compile("[\\\\'\0-\x1f\x7f\x85\u2028\u2029;]")
_ESCAPES = {"\\": "\\\\", "'": "\\'", "\n": "\\n"}
_ENDS = "MATCH (h:Entity {id: row.head}) MATCH (t:Entity {id: row.tail})"
_PROVENANCE = ", ".join(
    f"r.{key} = row.{key}" for key in ("evidence", "file", "page", "line", "quote")
)


def write(graph: Graph) -> Iterator[bytes]:
    yield b"CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;\n"
    project = _text(graph.project)
    for type_name, nodes in groupby(graph.nodes(), key=attrgetter("type")):
        label = _name(label_of(type_name, graph))
        yield from _statements(
            map(_node_row, nodes),
            # A node whose type has been renamed is found by its id, and gains the new label.
            f"OPTIONAL MATCH (old:Entity {{id: row.id}}) WHERE NOT old:{label} SET old:{label} "
            f"WITH row MERGE (n:Entity:{label} {{id: row.id}}) SET n.name = row.name, "
            f"n.aliases = row.aliases, n.type = {_text(type_name)}, n.project = {project}",
        )
    stamp = f", r.edition = {_text(graph.edition)}" if graph.edition else ""
    for relation, edges in groupby(graph.edges(), key=attrgetter("relation")):
        yield from _statements(
            map(_edge_row, edges),
            f"{_ENDS} MERGE (h)-[r:{_name(relation)} {{project: {project}}}]->(t) "
            f"SET {_PROVENANCE}{stamp}",
        )
    if graph.edition:
        yield _prune(project, _text(graph.edition))


def label_of(type_name: str, graph: Graph) -> str:
    """Some engines have one set of names for labels and relationship types."""
    taken = {term.name for term in graph.relations}
    if type_name not in taken:
        return type_name
    taken.update(term.name for term in graph.types)
    while type_name in taken:
        type_name += "_Entity"
    return type_name


def _prune(project: str, edition: str) -> bytes:
    """Last, so that a load which breaks off removes nothing. Others' edges keep their nodes."""
    return (
        f"MATCH (:Entity)-[r]->(:Entity) WHERE r.project = {project} "
        f"AND coalesce(r.edition, '') <> {edition} DELETE r;\n"
        f"MATCH (n:Entity) WHERE n.project = {project} AND NOT (n)--() DELETE n;\n"
    ).encode()


def _node_row(node: Node) -> str:
    aliases = ", ".join(map(_text, node.aliases))
    return f"{{id: {_text(node.id)}, name: {_text(node.name)}, aliases: [{aliases}]}}"


def _edge_row(edge: Edge) -> str:
    return (
        f"{{head: {_text(edge.head_id)}, tail: {_text(edge.tail_id)}, evidence: {edge.evidence}, "
        f"file: {_text(edge.file)}, page: {edge.page or 'null'}, line: {edge.line or 'null'}, "
        f"quote: {_text(edge.quote)}}}"
    )


def _statements(rows: Iterable[str], clauses: str) -> Iterator[bytes]:
    return (f"UNWIND [{', '.join(batch)}] AS row {clauses};\n".encode() for batch in batched(rows))


def _text(value: str) -> str:
    return f"'{_SPECIAL.sub(_escape, value)}'"


def _escape(match: re.Match[str]) -> str:
    return _ESCAPES.get(match[0]) or f"\\u{ord(match[0]):04x}"


def _name(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"
