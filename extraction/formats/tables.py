"""A spreadsheet's rows as text, each with its number as the spreadsheet shows it."""

import csv
import datetime
import re
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from extraction.formats import limits, office
from extraction.formats.problems import UnreadableFileError, gettext_noop

Row = tuple[int, list[str]]

ROWS_ABOVE_THE_HEADER = 30

_SEPARATORS = ",\t;|，"
_FIRST_LINES = 200
_FENCE = re.compile(r"```\w*\s*")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d{1,9})"[^<>]*(?<!/)>')
_DAMAGED = gettext_noop("The workbook cannot be opened (%(detail)s). Save it again.")


class Sheet(NamedTuple):
    name: str  # "" in a text file
    top: list[Row]  # its first rows that hold anything
    rest: Iterator[Row]

    @classmethod
    def of(cls, name: str, rows: Iterator[Row]) -> "Sheet":
        filled = (row for row in rows if any(cell.strip() for cell in row[1]))
        return cls(name, list(islice(filled, ROWS_ABOVE_THE_HEADER)), filled)

    def likely_header(self) -> list[str]:
        """The first row that is about as full as any: a title above it has a cell or two."""
        filled = [[cell.strip() for cell in cells if cell.strip()] for _, cells in self.top]
        widest = max(map(len, filled), default=0)
        enough = widest if widest < 3 else max(widest * 2 // 3, 2 + (widest > 3))
        return next((cells for cells in filled if len(cells) >= enough), [])


def separated(lines: Iterator[str], is_header: Callable[[list[str]], object]) -> Sheet:
    """The separator is the one that makes a header of some row, or else even rows of most."""
    first = list(islice(lines, _FIRST_LINES))
    if first and _FENCE.fullmatch(first[0]):  # it was copied from a chat
        lines = ("" if _FENCE.fullmatch(line) else line for line in chain(first, lines))
        first = list(islice(lines, _FIRST_LINES))

    def fitness(separator: str) -> tuple[bool, int]:
        rows: list[list[str]] = []
        with suppress(UnreadableFileError):  # under the wrong separator, quotes are out of place
            rows.extend(cells for _, cells in _rows(iter(first), separator) if any(cells))
        widths = [len(cells) for cells in rows if len(cells) > 1]
        evenness = max(map(widths.count, set(widths)), default=0)
        if header := next(filter(is_header, rows[:ROWS_ABOVE_THE_HEADER]), None):
            return True, len(header)
        return False, evenness if separator != "，" and 2 * evenness > len(rows) else 0

    return Sheet.of("", _rows(chain(first, lines), max(_SEPARATORS, key=fitness)))


def _rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    ended = (line + "\n" for line in lines)
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        template = gettext_noop(
            "A quotation mark is out of place, or a cell is too long (%(detail)s)."
        )
        raise UnreadableFileError(line, template, detail=str(error)) from error


def sheets(file: BinaryIO) -> Iterator[Sheet]:
    """The visible ones."""
    with office.damage_as(_DAMAGED):
        if zipfile.is_zipfile(file):
            _check_extent(office.package(file))
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
        shown = [
            sheet.name
            for sheet in book.sheets_metadata
            if (sheet.visible, sheet.typ) == (SheetVisibleEnum.Visible, SheetTypeEnum.WorkSheet)
        ]
    for name in shown:
        with office.damage_as(_DAMAGED):
            found = Sheet.of(name, _cells(book.get_sheet_by_name(name, load_merged_cells=True)))
        yield found


def _cells(sheet: CalamineSheet) -> Iterator[Row]:
    """A cell that is merged downwards holds for each of its rows."""
    if sheet.start is None:
        return
    merges: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        merges[top].append((column, bottom))
    merged: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
    # Its rows start at the top of the sheet, but at the first column that holds anything.
    margin = [""] * sheet.start[1]
    with office.damage_as(_DAMAGED):
        for index, row in enumerate(sheet.iter_rows()):
            cells = margin + [_text(cell) for cell in row]
            for column, bottom in merges.get(index, ()):
                if column < len(cells):
                    merged[column] = bottom, cells[column]
            for column, (bottom, text) in merged.items():
                if index <= bottom:
                    cells[column] = text
            yield index + 1, cells


def _check_extent(archive: zipfile.ZipFile) -> None:
    """calamine makes room for every cell up to the last, so a stray one could take all memory."""
    for name in archive.namelist():
        rows, columns = 0, 0
        with archive.open(name) as part:
            rest = b""
            for chunk in iter(partial(part.read, 2**20), b"") if name.endswith(".xml") else ():
                if cells := _FILLED_CELL.findall(rest + chunk):
                    letters = {found for found, _ in cells}
                    columns = max(columns, *map(_column_number, letters))
                    rows = max(rows, *(int(number) for _, number in cells))
                rest = chunk[-200:]
        if rows * columns > limits.MAX_CELLS:
            template = gettext_noop(
                "A sheet reaches to row %(rows)s and column %(columns)s, which is more than "
                "%(limit)s cells. Delete stray cells, or save it as CSV."
            )
            limit = f"{limits.MAX_CELLS:,}"
            raise UnreadableFileError(0, template, rows=rows, columns=columns, limit=limit)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _text(cell: object) -> str:
    """A workbook keeps the part number 6205 as 6205.0, and shows 15 digits of any number."""
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell).replace("\r\n", "\n").replace("\0", "")
