"""The Cypher in Neo4j's own parser and in a real engine. `.ci/run` installs both."""

import json
import subprocess
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

from annotator.actions.exports import export
from annotator.actions.graph import edits
from annotator.actions.graph.rulings import retract
from annotator.queries.graph.choice import EVERYTHING
from annotator.queries.graph.exporting import exported
from extraction.formats import cypher
from extraction.formats.graph import Node
from extraction.types import Triple
from tests.cast import load, make_project
from tests.firms import SUPPLIES, fact_between, named, state, tabulate
from tests.graphs import PIECES, graph_of, graphs
from tests.texts import MEASURE, mention, record

pytestmark = pytest.mark.slow

AWKWARD = f"甲{''.join(PIECES)}乙"


def parser_faults(statements):
    command = ["node", Path(__file__).with_name("lint_cypher.cjs")]
    return json.loads(subprocess.check_output(command, input=json.dumps(statements).encode()))


class Engine:
    def __init__(self, database, statements):
        self.database, self.statements = database, statements

    def run(self, statement):
        with self.database.transaction():
            return [row.to_dict() for row in self.database.command("opencypher", statement) or ()]

    def load_twice(self, chunks):
        statements = b"".join(chunks).decode().splitlines()
        self.statements.update(statements)
        for statement in statements * 2:
            self.run(statement)

    def assert_holds(self, graph):
        mine = f"WHERE x.project = '{graph.project}'"
        nodes = self.run(
            f"MATCH (x:Entity) {mine} RETURN x.id AS id, x.name AS name, x.type AS type, "
            "x.aliases AS aliases, labels(x) AS labels"
        )
        assert sorted(
            (n["id"], n["name"], n["type"], tuple(n["aliases"])) for n in nodes
        ) == sorted(graph.nodes())
        assert all(cypher.label_of(n["type"], graph) in n["labels"] for n in nodes)
        source = ("evidence", "file", "page", "line", "quote")
        edges = self.run(
            f"MATCH (h)-[x]->(t) {mine} RETURN h.id AS head, type(x) AS relation, t.id AS tail, "
            + ", ".join(f"x.{key} AS {key}" for key in source)
        )
        assert sorted(
            tuple(map(e.get, ("head", "relation", "tail", *source))) for e in edges
        ) == sorted((e.head_id, e.relation, e.tail_id, *e[5:10]) for e in graph.edges())

    def follow(self, project, **options):
        self.load_twice(export(project, None, "cypher", **options))
        self.assert_holds(exported(project, EVERYTHING))


@pytest.fixture(scope="module")
def statements():
    """All that the engine has run go through the parser at the end, since it is slow to start."""
    yield (run := set())
    assert parser_faults(sorted(run)) == []


@pytest.fixture
def engine(statements, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # it writes a log where it starts
    with import_module("arcadedb_embedded").create_database(str(tmp_path / "graph")) as database:
        yield Engine(database, statements)


def test_the_parser_does_find_faults():
    faults = parser_faults(["MERGE (n {name: 'a'b'});", "MATCH (n) RETURN m;"])
    assert len(faults) >= 2
    assert "`m` not defined" in faults[-1]


@settings(max_examples=30, suppress_health_check=list(HealthCheck))
@given(graph=graphs())
def test_any_text_reads_back(engine, graph):
    engine.load_twice(cypher.write(graph))
    engine.assert_holds(graph)


def test_a_reload_follows_the_graph_and_prunes_nothing_else(project, engine):
    other = make_project("other", "supplier-network")
    tabulate(other, ("宝钢", SUPPLIES, "江南造船"))
    tabulate(project, (AWKWARD, "Cooperates_with", "鞍钢"), ("武钢", "Owns", "鄂钢"))
    state(project, *((name, SUPPLIES, "江南造船") for name in ("宝钢", "宝山钢铁", "鞍钢", "首钢")))
    engine.follow(other)
    engine.follow(project)
    engine.run(
        "MATCH (h {name: '鞍钢'}), (t {name: '鄂钢'}) "
        "CREATE (h)-[:Supplies {mine: 1}]->(t), (:Note {mine: 1})"
    )

    edits.rename(project, None, named(project, "鞍钢"), "鞍山钢铁;")
    state(project, ("沙钢", SUPPLIES, "江南造船"), name="later.jsonl")
    engine.follow(project)

    edits.merge(project, None, named(project, "宝钢"), named(project, "宝山钢铁"))
    retract(project, None, fact_between(project, "首钢", "江南造船"))
    with pytest.raises(AssertionError):
        engine.follow(project)
    engine.follow(project, prune=True)
    retract(project, None, fact_between(project, "沙钢", "江南造船"))
    engine.follow(project, prune=True)

    engine.assert_holds(exported(other, EVERYTHING))
    assert len(engine.run("MATCH (n:Note), ()-[r {mine: 1}]->() RETURN r.mine")) == 1


def test_a_type_may_have_a_relations_name_and_may_be_renamed(db, engine):
    project, text = make_project("faults"), "万用表测电压。"
    load(
        project,
        record(
            text,
            Triple(mention(text, "万用表", "检测工具"), "检测工具", mention(text, "电压", MEASURE)),
        ),
    )
    engine.follow(project)
    for type_name in ("before", "after"):
        graph = graph_of([Node("e1", "水泵", type_name)], [])
        engine.load_twice(cypher.write(graph))
        engine.assert_holds(graph)
