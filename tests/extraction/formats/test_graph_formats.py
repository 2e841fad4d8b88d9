import ast
import csv
import io
import re

from hypothesis import given
from hypothesis import strategies as st

from extraction.formats import cypher, spreadsheet
from extraction.formats.graph import Edge, Node

awkward = st.lists(
    st.sampled_from([*"'\"\\`;,\n\r\t𠮷甲 {}", "\\u0060", "\u2028"]), min_size=1
).map("".join)


def edge(name):
    return Edge(
        Node("e1", name, "部件"), "has fault", Node("e2", "漏水", "状态"), 2, "a.txt", 3, name
    )


def cells(name):
    content = b"".join(spreadsheet.write_facts([edge(name)])).decode("utf-8-sig")
    return list(csv.reader(io.StringIO(content, newline="")))[1]


@given(awkward)
def test_csv_keeps_any_name(name):
    assert cells(name)[:5] == [name, "部件", "has fault", "漏水", "状态"]


def test_no_cell_acts_as_a_formula():
    for name in ("=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "＝1"):
        assert cells(name)[0] == cells(name)[8] == f"'{name}"


@given(awkward)
def test_cypher_keeps_any_name_inside_its_string_and_on_one_line(name):
    link = edge(name)
    script = b"".join(cypher.write([link.head, link.tail], [link])).decode()
    statements = script.splitlines()
    assert len(statements) == script.count(";") == 4
    assert all(statement.endswith(";") for statement in statements)
    # For the escapes used, Python's string literals are Cypher's.
    literal = re.search(r"name: ('(?:[^'\\]|\\.)*')}\] AS row", statements[1])[1]
    assert ast.literal_eval(literal) == name


def test_cypher_is_batched():
    nodes = [Node(f"e{n}", "名", "部件") for n in range(1001)]
    assert len(list(cypher.write(nodes, []))) == 1 + 3
