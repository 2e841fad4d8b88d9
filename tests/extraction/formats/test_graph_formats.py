import ast
import csv
import io
import re
import zipfile
from dataclasses import replace
from urllib.parse import unquote

import pyoxigraph
from hypothesis import given

from extraction.formats import cypher, neo4j, spreadsheet, turtle
from extraction.formats.graph import Edge, Node, Term
from tests.graphs import HAS, PART, STATE, graph_of, graphs

PREFIXES = """
    PREFIX rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#>
    PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>
    PREFIX owl: <http://www.w3.org/2002/07/owl#>
    PREFIX skos: <http://www.w3.org/2004/02/skos/core#>
    PREFIX source: <urn:tripleloom:provenance:>
"""


def table(content):
    return list(csv.reader(io.StringIO(content.decode("utf-8-sig"), newline="")))[1:]


def as_cells(values):
    return ["" if value is None else str(value) for value in values]


@given(graphs())
def test_csv_keeps_any_text_and_starts_no_cell_as_a_formula(graph):
    [row] = table(b"".join(spreadsheet.write_facts(graph)))
    assert list(map(spreadsheet.as_typed, row[:5] + row[8:])) == as_cells(*graph.edges())
    assert row[5:8] == [f'{name}\n"' for name in (PART, HAS, STATE)]
    assert not any(cell.lstrip().startswith("=") for cell in row)


def test_every_start_of_a_formula_is_marked():
    for name in ("=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "＝1"):
        edge = Edge(name, name, name, name, name, file=name, quote=name)
        terms = [Term(name, {}, {})]
        graph = replace(graph_of([], [edge]), types=terms, relations=terms)
        [row] = table(b"".join(spreadsheet.write_facts(graph)))
        assert row.count(f"'{name}") == 10


@given(graphs())
def test_the_files_for_neo4j_admin_keep_any_text(graph):
    archive = zipfile.ZipFile(io.BytesIO(b"".join(neo4j.write(graph))))
    between = chr(int(re.search(rb"--array-delimiter=U\+(\w+)", archive.read("README.txt"))[1], 16))
    nodes = [
        (uid, name, labels.split(between), tuple(aliases.split(between)) if aliases else ())
        for uid, name, aliases, *_, labels in table(archive.read("nodes.csv"))
    ]
    assert nodes == [(n.id, n.name, ["Entity", n.type], n.aliases) for n in graph.nodes()]
    [edge] = graph.edges()
    assert table(archive.read("relationships.csv")) == [
        as_cells(["e1", "e2", HAS, "p", *edge[5:10]])
    ]


def reader_of(graph):
    store = pyoxigraph.Store()
    store.load(b"".join(turtle.write(graph)), pyoxigraph.RdfFormat.TURTLE)
    return lambda query: sorted(
        tuple(term.value for term in row) for row in store.query(PREFIXES + query)
    )


@given(graphs())
def test_turtle_keeps_any_text(graph):
    ask, [edge], [head, _] = reader_of(graph), graph.edges(), graph.nodes()
    assert ask("""
        SELECT ?head ?tail ?evidence ?file ?quote {
            ?h ?r ?t; rdfs:label ?head . ?t rdfs:label ?tail . ?r a owl:ObjectProperty .
            [] rdf:subject ?h; rdf:predicate ?r; rdf:object ?t;
               source:evidence ?evidence; source:file ?file; source:quote ?quote }
    """) == [(edge.head, edge.tail, "2", edge.file, edge.quote)]
    assert ask("SELECT ?a { [] skos:altLabel ?a }") == sorted((alias,) for alias in head.aliases)


def test_turtle_has_the_ontology_and_is_the_same_each_time():
    graph = graph_of([], [])
    found = reader_of(graph)("""
        SELECT ?r ?head ?tail {
            ?r rdfs:domain/owl:unionOf/rdf:rest*/rdf:first ?head; rdfs:range ?tail .
            ?tail a owl:Class }
    """)
    names = {tuple(unquote(iri.rpartition(":")[2]) for iri in row) for row in found}
    assert names == {(HAS, PART, STATE), (HAS, STATE, STATE)}
    assert list(turtle.write(graph)) == list(turtle.write(graph))


@given(graphs())
def test_cypher_keeps_any_name_inside_its_string_and_on_one_line(graph):
    script = b"".join(cypher.write(graph)).decode()
    statements = script.splitlines()
    assert len(statements) == script.count(";") == 4
    assert all(statement.endswith(";") for statement in statements)
    # For the escapes used, Python's string literals are Cypher's.
    literal = re.search(r"name: ('(?:[^'\\]|\\.)*'), aliases", statements[1])[1]
    assert ast.literal_eval(literal) == graph.nodes()[0].name


def test_cypher_is_batched():
    nodes = [Node(f"e{n}", "名", PART) for n in range(1001)]
    assert len(list(cypher.write(graph_of(nodes, [])))) == 1 + 3
