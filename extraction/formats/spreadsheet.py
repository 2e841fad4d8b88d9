"""CSV that opens in Excel with Chinese intact, and in which no cell acts as a formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from extraction.batching import batched
from extraction.formats.graph import Edge, Graph

# After marks too, or `as_typed` could not tell a mark from an apostrophe that was there.
_is_formula = re.compile(r"[\s']*[-=+@＝＋－＠]").match


def write_facts(graph: Graph) -> Iterator[bytes]:
    """With the words that the pages use for its types and relation, after their names."""
    types, relations = (
        {term.name: term.labels.get(graph.language) or term.name for term in terms}
        for terms in (graph.types, graph.relations)
    )
    labels = "head_type_label", "relation_label", "tail_type_label"
    rows = (
        (*e[:5], types[e.head_type], relations[e.relation], types[e.tail_type], *e[5:])
        for e in graph.edges()
    )
    return write((*Edge._fields[:5], *labels, *Edge._fields[5:]), rows)


def write(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8
    for batch in batched(chain([header], rows)):
        buffer = io.StringIO()
        csv.writer(buffer).writerows(map(_inert, batch))
        yield buffer.getvalue().encode()


def as_typed(cell: str) -> str:
    """Without the mark that `write` puts before a would-be formula."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell) else cell


def _inert(row: Sequence[object]) -> list[object]:
    return [f"'{cell}" if type(cell) is str and _is_formula(cell) else cell for cell in row]
