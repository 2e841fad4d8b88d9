"""Awkward graphs, for the export formats to write and for other programs to read back."""

from hypothesis import strategies as st

from extraction.formats.graph import Edge, Graph, Node, Term
from extraction.types import Schema

PIECES = [*"'\"\\`;|,=\n\r\t𠮷甲u {}$", "\\u0060", "\u2028", "\x1f", "//", '"""', "null"]
PART, STATE, HAS = "部件 part", "状态/状况", "has 'fault'"

awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def graph_of(nodes, edges, project="p", **more):
    terms = [
        Term(name, {"zh": f'{name}\n"', "en": ""}, {"en": "\\"}) for name in (PART, STATE, HAS)
    ]
    schema = Schema((PART, STATE), {HAS: frozenset({(PART, STATE), (STATE, STATE)})})
    return Graph(project, terms[:2], terms[2:], schema, lambda: nodes, lambda: edges, **more)


def between(head, tail, **source):
    ids = {"head_id": head.id, "tail_id": tail.id}
    return Edge(head.name, head.type, HAS, tail.name, tail.type, **ids, **source)


@st.composite
def graphs(draw):
    head = Node("e1", draw(awkward), PART, tuple(draw(st.lists(awkward, max_size=3, unique=True))))
    tail = Node("e2", draw(awkward), STATE)
    source = {
        "file": draw(awkward),
        "quote": draw(awkward),
        "page": draw(st.sampled_from([None, 7])),
    }
    return graph_of([head, tail], [between(head, tail, evidence=2, line=3, **source)])
