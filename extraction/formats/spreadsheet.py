"""CSV that opens in Excel with Chinese intact, and in which no cell acts as a formula."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from extraction.formats.graph import Edge

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_FACT_COLUMNS = (
    *("head", "head_type", "relation", "tail", "tail_type"),
    *("evidence", "file", "line", "quote", "head_id", "tail_id"),
)


def write_facts(edges: Iterable[Edge]) -> Iterator[bytes]:
    rows = (
        (head.name, head.type, relation, tail.name, tail.type, *source, head.id, tail.id)
        for head, relation, tail, *source in edges
    )
    return write(_FACT_COLUMNS, rows)


def write(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8
    remaining = iter(rows)
    batch: list[Sequence[object]] = [header]
    while batch:
        buffer = io.StringIO()
        csv.writer(buffer).writerows(map(_inert, row) for row in batch)
        yield buffer.getvalue().encode()
        batch = list(islice(remaining, 1000))


def as_typed(cell: str) -> str:
    """Without the mark that `write` puts before a would-be formula."""
    return cell[1:] if cell == _inert(cell[1:]) else cell


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
