"""A table's rows as records. A fact's text is just its two names."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from extraction.formats.choices import Choices, ColumnNeededError
from extraction.formats.problems import Problem, UnreadableFileError, gettext_noop
from extraction.formats.record import Record, shortened
from extraction.formats.spreadsheet import as_typed
from extraction.formats.table_headers import Header, by_position, header_in
from extraction.formats.tables import Sheet
from extraction.types import Entity, Fact, Labels, Mention, Triple

_BETWEEN_ALIASES = re.compile(r"[;；、|，\n]")  # not the comma of “Co., Ltd.”


class TableReader:
    """Reads every sheet that has a header of the same kind as the first."""

    def __init__(self, name: str, choices: Choices) -> None:
        self._name, self._choices = name, choices
        self.header: Header | None = None
        self.columns: list[str] = []  # to choose from

    def records(self, sheets: Iterable[Sheet]) -> Iterator[Record]:
        passed_over: list[Problem] = []
        rows = 0
        for number, sheet in enumerate(sheet for sheet in sheets if sheet.top):
            file = f"{self._name} [{sheet.name}]" if number else ""
            header, below = self._header_of(sheet)
            likely = sheet.top[below - 1][1] if below else sheet.likely_header()
            self.columns = list(
                dict.fromkeys([*self.columns, *filter(None, map(str.strip, likely))])
            )
            if header is None or header.format != (self.header or header).format:
                template = gettext_noop("The sheet “%(sheet)s” lacks the columns that are read.")
                passed_over.append(Problem(0, template, {"sheet": sheet.name}))
                continue
            self.header = header
            heading = sheet.top[below - 1][1] if below else None
            above = gettext_noop("It is above the header, and was not read.")
            for line, cells in sheet.top[: max(below - 1, 0)]:
                is_title = _filled(cells) < max(_filled(heading or []), 2)
                about = shortened(" ".join(cell.strip() for cell in cells if cell.strip()))
                passed_over.append(
                    Problem(line, above, {}, "note" if is_title else "row", about, file)
                )
            for line, cells in chain(sheet.top[below:], sheet.rest):
                if cells != heading:  # a printed table repeats its header
                    record = self._record(line, header, cells, file, has_header=bool(below))
                    record.problems += passed_over
                    passed_over, rows = [], rows + 1
                    yield record
        if self.header is None:
            raise self._no_header()
        if not rows:
            raise UnreadableFileError(0, gettext_noop("The table has no row below its header."))
        if passed_over:
            yield Record("", is_table_row=self.header.format != "table", problems=passed_over)

    def _header_of(self, sheet: Sheet) -> tuple[Header | None, int]:
        """With the index of the first row below it."""
        for below, (line, cells) in enumerate(sheet.top, 1):
            if header := header_in(cells, self._choices):
                # One cell that says “内容”, below a row as full as its own, is data.
                is_guess = header.format == "table" and not self._choices.text_column
                full = max(_filled(cells), 2)
                if is_guess and any(_filled(row) >= full for _, row in sheet.top[: below - 1]):
                    continue
                for role in filter(None, header.roles):
                    if role not in ("alias", "id") and header.roles.count(role) > 1:
                        template = gettext_noop("Two columns are headed “%(name)s”. Rename one.")
                        raise ColumnNeededError(line, template, name=role)
                return header, below
        return by_position(self._choices), 0

    def _no_header(self) -> UnreadableFileError:
        if not self.columns:
            return UnreadableFileError(0, gettext_noop("The file holds no text."))
        template = gettext_noop(
            "Choose the column that holds the text, or the two that hold a fact’s head and tail. "
            "The table has: %(columns)s."
        )
        return ColumnNeededError(0, template, columns=", ".join(self.columns[:30])[:500])

    def _record(
        self, line: int, header: Header, cells: list[str], file: str, has_header: bool
    ) -> Record:
        kind, roles = header
        read = [(r, as_typed(c).strip()) for r, c in zip(roles, cells, strict=False) if r]
        row, choices = dict(read), self._choices
        record = Record("", line, is_table_row=kind != "table", file=file)
        if has_header and any(cell.strip() for cell in cells[len(roles) :]):
            record.skip("row", gettext_noop("The row has more cells than the header."))
        elif kind == "table":
            record.text, record.id = row.get("text", ""), row.get("id", "")
        elif kind == "aliases" and row.get("name"):
            record.text = row["name"]
            mention = Mention(0, len(record.text), row.get("type") or choices.head_type)
            record.labels = Labels.of([], [mention])
            listed = (a for r, cell in read if r == "alias" for a in _BETWEEN_ALIASES.split(cell))
            record.aliases = tuple(dict.fromkeys(filter(None, map(str.strip, listed))))
        elif kind == "aliases":
            record.skip("row", gettext_noop("The row has no name."))
        elif row.get("head") and row.get("tail") and (row.get("relation") or choices.relation):
            head = Entity(row["head"], row.get("head_type") or choices.head_type)
            tail = Entity(row["tail"], row.get("tail_type") or choices.tail_type)
            record = as_record(Fact(head, row.get("relation") or choices.relation, tail), line)
            record.file = file
        else:
            record.skip("row", gettext_noop("The row lacks its head, its relation or its tail."))
        return record


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def as_record(fact: Fact, line: int = 0) -> Record:
    text = f"{fact.head.name} {fact.tail.name}"
    head = Mention(0, len(fact.head.name), fact.head.type)
    triple = Triple(head, fact.relation, Mention(head.end + 1, len(text), fact.tail.type))
    return Record(text, line, "table row", labels=Labels.of([triple]), is_table_row=True)
