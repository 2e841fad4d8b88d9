"""A table of known facts, one a row. Each becomes a record whose text is just its two names."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from extraction.formats import tables
from extraction.formats.problems import UnreadableFileError, gettext_noop
from extraction.formats.record import Record
from extraction.formats.spreadsheet import as_typed
from extraction.formats.tables import Row
from extraction.text.names import fold
from extraction.types import Entity, Fact, Labels, Mention, Triple

_SEPARATORS = ",\t;|，"
_ROWS_ABOVE_THE_HEADER = 30
_REQUIRED = ("head", "relation", "tail")
_SPELLINGS = {
    "head": ("head", "headentity", "subject", "头实体", "主体"),
    "relation": ("relation", "predicate", "关系", "关系类型"),
    "tail": ("tail", "tailentity", "object", "尾实体", "客体"),
    "head_type": ("headtype", "subjecttype", "头实体类型", "主体类型"),
    "tail_type": ("tailtype", "objecttype", "尾实体类型", "客体类型"),
}
_COLUMNS = {spelling: column for column, spellings in _SPELLINGS.items() for spelling in spellings}


def from_text(content: str) -> list[Record]:
    """The separator is the one that makes a header of some row."""
    for separator in _SEPARATORS:
        if _has_header(tables.separated(content, separator)):
            return list(_records(tables.separated(content, separator)))
    raise _no_header()


def from_workbook(data: bytes) -> list[Record]:
    """Every sheet that has the header."""
    if sheets := [rows for rows in tables.sheets(data) if _has_header(rows)]:
        return [record for rows in sheets for record in _records(rows)]
    raise _no_header()


def as_record(fact: Fact, line: int = 0) -> Record:
    text = f"{fact.head.name} {fact.tail.name}"
    head = Mention(0, len(fact.head.name), fact.head.type)
    triple = Triple(head, fact.relation, Mention(head.end + 1, len(text), fact.tail.type))
    return Record(text, line, "table row", labels=Labels.of([triple]), is_table_row=True)


def _no_header() -> UnreadableFileError:
    template = gettext_noop(
        "A table of facts needs the headers head, relation and tail, or 头实体, 关系 and 尾实体."
    )
    return UnreadableFileError(0, template)


def _header(cells: list[str]) -> list[str] | None:
    names = [_COLUMNS.get(fold(cell).replace("_", "").replace("-", ""), "") for cell in cells]
    return names if set(_REQUIRED) <= set(names) else None


def _has_header(rows: Iterable[Row]) -> bool:
    with suppress(UnreadableFileError):  # under the wrong separator, quotes are out of place
        return any(_header(cells) for _, cells in islice(rows, _ROWS_ABOVE_THE_HEADER))
    return False


def _records(rows: Iterable[Row]) -> Iterator[Record]:
    header: list[str] = []
    for line, cells in rows:
        if names := _header(cells):
            header = names
            if twice := [name for name in _SPELLINGS if names.count(name) > 1]:
                template = gettext_noop("Two columns are headed “%(name)s”. Rename one.")
                raise UnreadableFileError(line, template, name=twice[0])
        elif header and any(cell.strip() for cell in cells):
            yield _record(line, header, [as_typed(cell).strip() for cell in cells])


def _record(line: int, header: list[str], cells: list[str]) -> Record:
    row = dict.fromkeys(_SPELLINGS, "") | dict(zip(header, cells, strict=False))
    head, tail = (Entity(row[end], row[f"{end}_type"]) for end in ("head", "tail"))
    record = Record("", line, is_table_row=True)
    if any(cells[len(header) :]):
        record.skip(gettext_noop("The row has more cells than the header."))
    elif not all(row[name] for name in _REQUIRED):
        record.skip(gettext_noop("The row lacks its head, its relation or its tail."))
    else:
        return as_record(Fact(head, row["relation"], tail), line)
    return record
