"""A spreadsheet's rows as text, each with its number as the spreadsheet shows it."""

import csv
import io
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from extraction.formats.problems import UnreadableFileError, gettext_noop

MAX_UNPACKED_MEGABYTES = 500

Row = tuple[int, list[str]]


def separated(content: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(content), delimiter=separator, skipinitialspace=True, strict=True
    )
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


def sheets(data: bytes) -> list[list[Row]]:
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            _check_unpacked_size(zipfile.ZipFile(io.BytesIO(data)))
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        return [_rows(book.get_sheet_by_name(name, load_merged_cells=True)) for name in shown]
    except (CalamineError, zipfile.BadZipFile) as error:
        template = gettext_noop("The workbook cannot be opened (%(detail)s). Save it again.")
        raise UnreadableFileError(0, template, detail=str(error)) from error


def _rows(sheet: CalamineSheet) -> list[Row]:
    """A cell that is merged downwards holds for each of its rows."""
    # Skipping the empty area would shift the row numbers.
    grid = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in grid[top + 1 : bottom + 1]:
            row[column : column + 1] = grid[top][column : column + 1]
    return list(enumerate(grid, 1))


def _check_unpacked_size(archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 2**20:
        template = gettext_noop("The workbook unpacks to more than %(limit)s MB. Split it up.")
        raise UnreadableFileError(0, template, limit=MAX_UNPACKED_MEGABYTES)


def _text(cell: object) -> str:
    """A workbook keeps the part number 6205 as 6205.0."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)
