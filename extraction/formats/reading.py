"""From a file's bytes to records. A file that cannot be read raises before any record is used."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any, BinaryIO, Literal

import charset_normalizer
import msgspec

from extraction.formats import doccano, fact_table, jsonl, plain_text
from extraction.formats.problems import UnreadableFileError, gettext_noop
from extraction.formats.record import Record
from extraction.types import Language

Format = Literal["text", "jsonl", "doccano", "facts"]

MAX_MEGABYTES = 100
TEXT_SUFFIXES = (".txt", ".text", ".md", "")
JSON_SUFFIXES = (".jsonl", ".json", ".ndjson")
WORKBOOK_SUFFIXES = (".xlsx", ".xls")
TABLE_SUFFIXES = (".csv", ".tsv", *WORKBOOK_SUFFIXES)
SUFFIXES = TEXT_SUFFIXES + JSON_SUFFIXES + TABLE_SUFFIXES

_ENCODINGS = {"zh": ["utf_8", "utf_16", "gb18030"], "en": ["utf_8", "utf_16", "cp1252"]}
_JSON_START = re.compile(r'[\s\[]*\{\s*"')
_NEXT_VALUE = re.compile(r"[^\s,\[\]]")
# Other tools keep labels under these keys. Reading such a line as bare text would lose them.
_FOREIGN_LABELS = {"h", "label", "labels", "annotations", "spans", "triples", "triple_list"}


def read(
    file: BinaryIO,
    name: str,
    language: Language,
    file_format: Format | None = None,
    *,
    text_only: bool = False,
    annotator: str = "",
) -> list[Record]:
    suffix = PurePath(name).suffix.lower()
    if file_format is None and suffix not in SUFFIXES:
        raise UnreadableFileError(
            0,
            gettext_noop(
                "%(suffix)s files cannot be read. Save it as plain text, JSON Lines or CSV."
            ),
            suffix=suffix,
        )
    if file_format == "facts" or (file_format is None and suffix in TABLE_SUFFIXES):
        return _read_facts(file, suffix, language, text_only)
    content = decode(file, language)
    looks_like_json = suffix in JSON_SUFFIXES or _JSON_START.match(content)
    if file_format == "text" or not (file_format or looks_like_json):
        records = list(plain_text.read(content.split("\n")))
    else:
        records = list(_read_json(content, text_only, annotator))
    if not records:
        raise UnreadableFileError(0, gettext_noop("The file holds no text."))
    return records


def check_size(size: int) -> None:
    if size > MAX_MEGABYTES * 2**20:
        raise UnreadableFileError(
            0,
            gettext_noop("The file is larger than %(limit)s MB. Split it into several."),
            limit=MAX_MEGABYTES,
        )


def decode(file: BinaryIO, language: Language) -> str:
    """The file's text, with every line ending as a line feed."""
    guess = charset_normalizer.from_bytes(
        _bytes(file), cp_isolation=_ENCODINGS[language], threshold=1.0
    )
    best = guess.best()
    if best is None or "\0" in str(best):
        raise UnreadableFileError(0, gettext_noop("This is not a text file. Save it as UTF-8."))
    return io.StringIO(str(best), newline=None).read()


def _bytes(file: BinaryIO) -> bytes:
    data = file.read(MAX_MEGABYTES * 2**20 + 1)
    check_size(len(data))
    return data


def _read_facts(file: BinaryIO, suffix: str, language: Language, text_only: bool) -> list[Record]:
    if text_only:
        raise UnreadableFileError(0, gettext_noop("A table is read as facts, and gives no text."))
    if suffix in WORKBOOK_SUFFIXES:
        records = fact_table.from_workbook(_bytes(file))
    else:
        records = fact_table.from_text(decode(file, language))
    if not records:
        raise UnreadableFileError(0, gettext_noop("The table has no row below its header."))
    return records


def _read_json(content: str, text_only: bool, annotator: str) -> Iterator[Record]:
    for line, raw in _json_objects(content):
        fields = {key.strip().lower(): value for key, value in raw.items()}
        record = _bare_record(fields, line, annotator)
        if not text_only:
            try:
                _read_labels(record, fields)
            except msgspec.ValidationError as error:
                template = gettext_noop("This is not a record: %(detail)s.")
                raise UnreadableFileError(line, template, detail=str(error)) from error
        record.annotator = annotator or record.annotator
        yield record


def _json_objects(content: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each with the line on which it starts, whether one a line, indented or in an array."""
    decoder = json.JSONDecoder()
    line, start, end = 1, 0, 0
    while found := _NEXT_VALUE.search(content, end):
        line += content.count("\n", start, found.start())
        start = found.start()
        try:
            value, end = decoder.raw_decode(content, start)
            # Encoding refuses half a surrogate pair, which no database could store.
            encoded = msgspec.json.encode(msgspec.convert(value, dict[str, Any]))
        except (ValueError, RecursionError) as error:
            template = gettext_noop("Each record must be one whole JSON object (%(detail)s).")
            raise UnreadableFileError(line, template, detail=str(error)) from error
        if b"\\u0000" in encoded.replace(b"\\\\", b""):
            raise UnreadableFileError(line, gettext_noop("The text holds a NUL character."))
        yield line, value


def _bare_record(fields: dict[str, Any], line: int, annotator: str) -> Record:
    text, record_id = fields.get("text"), fields.get("id")
    if not isinstance(text, str):
        raise UnreadableFileError(line, gettext_noop("The record has no “text”."))
    return Record(text, line, "" if record_id is None else str(record_id), annotator=annotator)


def _read_labels(record: Record, fields: dict[str, Any]) -> None:
    if "spo_list" in fields:
        jsonl.read_labels(record, fields)
    elif doccano.recognises(fields):
        doccano.read_labels(record, fields)
    elif keys := [key for key in _FOREIGN_LABELS if fields.get(key)]:
        raise UnreadableFileError(
            record.line,
            gettext_noop(
                "The labels under “%(key)s” are in neither the record format nor doccano's. "
                "Convert them, or import the text only."
            ),
            key=min(keys),
        )
    else:
        jsonl.read_labels(record, fields)
