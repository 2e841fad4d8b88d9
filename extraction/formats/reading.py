"""From a file to records, a few at a time, whatever its format."""

import io
from collections.abc import Iterator
from itertools import chain
from pathlib import PurePath
from typing import BinaryIO

from extraction.formats import (
    brat,
    decoding,
    json_records,
    limits,
    markdown,
    pdf,
    plain_text,
    table_headers,
    tables,
    word,
)
from extraction.formats.choices import Choices, Format
from extraction.formats.problems import UnreadableFileError, gettext_noop
from extraction.formats.record import Record
from extraction.formats.sections import sections
from extraction.formats.table_records import TableReader
from extraction.types import Language

_WORKBOOKS = (".xlsx", ".xlsm", ".xls")
_BY_SUFFIX: dict[str, Format] = {
    **dict.fromkeys((".txt", ".text", ""), "text"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".jsonl", ".json", ".ndjson"), "jsonl"),
    **dict.fromkeys((".csv", ".tsv", *_WORKBOOKS), "table"),
    ".docx": "docx",
    ".pdf": "pdf",
    ".ann": "brat",
}


class Reading:
    """One file. `records` may be called again, and raises where the file cannot be read.

    `format` and `columns` are known once the first record has been asked for.
    """

    def __init__(
        self,
        file: BinaryIO,
        name: str,
        language: Language,
        choices: Choices,
        standoff: tuple[BinaryIO, str] | None = None,  # brat's .ann and its name
    ) -> None:
        self._file, self.name, self._language = file, name, language
        self._choices, self._standoff = choices, standoff
        self._suffix = PurePath(name).suffix.lower()
        self._size = file.seek(0, io.SEEK_END)
        self.format = choices.format or ("brat" if standoff else _BY_SUFFIX.get(self._suffix))
        self.columns: list[str] = []

    @property
    def share_read(self) -> float:
        return self._file.tell() / max(self._size, 1)

    def records(self) -> Iterator[Record]:
        is_opened_whole = self.format in ("docx", "pdf") or self._suffix in _WORKBOOKS
        limits.check_size(
            self._size, limits.MAX_DOCUMENT_MEGABYTES if is_opened_whole else limits.MAX_MEGABYTES
        )
        self._file.seek(0)
        found = self._read() if self._size else iter(())
        first = next(found, None)
        if first is None:
            raise UnreadableFileError(0, gettext_noop("The file holds no text."))
        return chain([first], found)

    def _read(self) -> Iterator[Record]:
        if self.format is None:
            raise _unknown(self._suffix)
        if self.format == "docx":
            return sections(word.blocks(self._file))
        if self.format == "pdf":
            return pdf.read(self._file)
        if self.format == "markdown":
            return sections(markdown.blocks(decoding.decode(self._file, self._language)))
        if self.format == "brat":
            return iter([self._brat()])
        if self.format in table_headers.FORMATS:
            return self._table()
        pieces = decoding.chunks(self._file, self._language)
        start = next(pieces)
        pieces = chain([start], pieces)
        if self.format == "text" and (self._choices.format or not json_records.START.match(start)):
            return sections(plain_text.blocks(decoding.lines(pieces)))
        usual, self.columns, objects = json_records.recognised(json_records.objects(pieces))
        self.format = self._choices.format or usual
        return json_records.records(objects, self.name, self.format, self._choices)

    def _brat(self) -> Record:
        if self._standoff is None:
            template = gettext_noop("brat needs both X.txt and X.ann. Import them together.")
            raise UnreadableFileError(0, template)
        text = decoding.decode(self._file, self._language)
        if self._choices.text_only:
            return brat.unlabelled(text)
        standoff, name = self._standoff
        return brat.read(text, decoding.decode(standoff, self._language), name)

    def _table(self) -> Iterator[Record]:
        reader = TableReader(self.name, self._choices)
        if self._suffix in _WORKBOOKS:
            sheets = tables.sheets(self._file)
        else:
            lines = decoding.lines(decoding.chunks(self._file, self._language))
            sheet = tables.separated(lines, lambda row: table_headers.header_in(row, self._choices))
            sheets = iter([sheet])
        try:
            for record in reader.records(sheets):
                self.format = reader.header.format if reader.header else self.format
                self.columns = reader.columns
                yield record
        finally:
            self.columns = reader.columns


def read(
    file: BinaryIO, name: str, language: Language, choices: Choices | None = None
) -> list[Record]:
    """All at once."""
    return list(Reading(file, name, language, choices or Choices()).records())


def _unknown(suffix: str) -> UnreadableFileError:
    template = gettext_noop(
        "%(suffix)s files cannot be read. Save it as plain text, Word (.docx), PDF, Excel or CSV."
    )
    if suffix in (".doc", ".wps", ".rtf", ".odt"):
        template = gettext_noop(
            "%(suffix)s is a word processor’s old or own format. Open it in Word or WPS, and "
            "save it as .docx."
        )
    elif suffix in (".rar", ".7z", ".gz", ".tar"):
        template = gettext_noop("%(suffix)s archives cannot be opened. Pack the files as a ZIP.")
    return UnreadableFileError(0, template, suffix=suffix)
