"""Files for `neo4j-admin database import`, and the command that loads them."""

from collections.abc import Iterable, Iterator
from itertools import chain

from extraction.batching import batched
from extraction.formats.graph import Graph
from extraction.formats.zipping import File, zipped

_NODE_COLUMNS = "id:ID(Entity),name,aliases:string[],type,project,:LABEL"
_EDGE_COLUMNS = (
    ":START_ID(Entity),:END_ID(Entity),:TYPE,project,evidence:int,file,page:int,line:int,quote"
)
_README = """\
Stop Neo4j, and run this in the folder that holds these files. It fills a new, empty database.
先停止 Neo4j，再在这些文件所在的文件夹中运行以下命令。它会填充一个新的空数据库。

neo4j-admin database import full neo4j --nodes=nodes.csv --relationships=relationships.csv \
--multiline-fields=true --array-delimiter=U+{delimiter:04X}

Then start Neo4j and run this, so that entities are found quickly by their id.
然后启动 Neo4j 并运行以下语句，以便按 id 快速查找实体。

CREATE CONSTRAINT entity_id IF NOT EXISTS FOR (n:Entity) REQUIRE n.id IS UNIQUE;
"""


def write(graph: Graph) -> Iterator[bytes]:
    return zipped(_files(graph))


def _files(graph: Graph) -> Iterator[File]:
    between, project = _array_delimiter(graph), graph.project
    nodes = (
        (n.id, n.name, between.join(n.aliases) or None, n.type, project, f"Entity{between}{n.type}")
        for n in graph.nodes()
    )
    edges = (
        (e.head_id, e.tail_id, e.relation, project, e.evidence, e.file, e.page, e.line, e.quote)
        for e in graph.edges()
    )
    yield "README.txt", [_README.format(delimiter=ord(between)).encode()]
    yield "nodes.csv", _table(_NODE_COLUMNS, nodes)
    yield "relationships.csv", _table(_EDGE_COLUMNS, edges)


def _array_delimiter(graph: Graph) -> str:
    """The importer cannot escape it, so it is a character that no alias or type has."""
    used = {character for term in graph.types for character in term.name}
    for node in graph.nodes():
        used.update(*node.aliases)
    return next(c for c in chain(";|", map(chr, range(0xE000, 0xF900))) if c not in used)


def _table(header: str, rows: Iterable[Iterable[str | int | None]]) -> Iterator[bytes]:
    yield f"{header}\n".encode()
    for batch in batched(rows):
        yield "".join([",".join(map(_cell, row)) + "\n" for row in batch]).encode()


def _cell(value: str | int | None) -> str:
    """The importer trims text without quotes, and reads only a bare empty cell as no value."""
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return "" if value is None else str(value)
