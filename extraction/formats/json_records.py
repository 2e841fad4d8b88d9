"""JSON files: one object a line, indented, or in an array. Their keys tell the tool."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

import msgspec

from extraction.formats import doccano, duie, jsonl, label_studio, limits, opennre
from extraction.formats.choices import Choices, ColumnNeededError, Format
from extraction.formats.problems import UnreadableFileError, gettext_noop
from extraction.formats.record import Record, shortened

Fields = dict[str, Any]
Objects = Iterator[tuple[int, Fields]]  # each with the line on which it starts

# A reader fills the record in, and may return more: one for each further annotator.
READERS: dict[Format, Callable[[Record, Fields], Iterable[Record] | None]] = {
    "jsonl": jsonl.read_labels,
    "doccano": doccano.read_labels,
    "opennre": opennre.read_labels,
    "label-studio": label_studio.read_labels,
    "duie": duie.read_labels,
}
START = re.compile(r'[\s\[]*\{\s*"')

_LOOK_AHEAD = 500
_NEXT_VALUE = re.compile(r"[^\s,\[\]\ufeff]")
_RISKY_ESCAPE = re.compile(r"\\u(?:0000|[dD][89a-fA-F])")
# Yet other tools keep labels under these keys. Reading such a line as bare text would lose them.
_FOREIGN_LABELS = {"label", "labels", "annotations", "spans", "triples", "triple_list"}
_ONLY_TEXT = {"text", "id"}


def objects(pieces: Iterator[str]) -> Objects:
    decode = json.JSONDecoder().raw_decode
    content, start, line, exhausted = "", 0, 1, False
    kind: type | None = None
    while True:
        found = _NEXT_VALUE.search(content, start)
        reached = found.start() if found else len(content)
        line += content.count("\n", start, reached)
        start = reached
        try:
            value, end = decode(content, start)
        except (ValueError, RecursionError) as error:
            if exhausted and not found:
                return
            # JSON has no token that goes over a line end, so more text would not mend that.
            position = getattr(error, "pos", start)
            if exhausted or content.find("\n", position) >= 0:
                raise _malformed(line, getattr(error, "msg", error)) from error
            limits.check_length(len(content) - start, line)
            more = next(pieces, None)
            content, start, exhausted = content[start:] + (more or ""), 0, more is None
            continue
        kind = kind or (str if type(value) is str else dict)  # an array may be of bare texts
        value = {"text": value} if kind is str else value
        if not isinstance(value, dict):
            raise _malformed(line, "Expected `object`")
        if _RISKY_ESCAPE.search(content, start, end):
            _check_storable(value, line)
        yield line, {key.strip().lower(): field for key, field in value.items()}
        line += content.count("\n", start, end)
        start = end


def recognised(found: Objects) -> tuple[Format, list[str], Objects]:
    """The format, the keys that could hold the text, and the objects again."""
    first: list[tuple[int, Fields]] = []
    tool = None
    for line, fields in islice(found, _LOOK_AHEAD):
        first.append((line, fields))
        if tool := _tool_of(fields):
            break
    holder = _holder(first[0][1]) if first else {}
    keys = [key for key, value in holder.items() if isinstance(value, str)]
    return tool or "jsonl", keys, chain(first, found)


def records(found: Objects, name: str, usual: Format, choices: Choices) -> Iterator[Record]:
    key, last_line = choices.text_column.strip().lower(), 0
    for number, (line, fields) in enumerate(found, 1):
        record_id = fields.get("id")
        record = Record(
            _text_of(fields, key, line), line, "" if record_id is None else str(record_id)
        )
        # Where a whole array is one line, the line says nothing.
        if line == last_line or usual == "label-studio":
            record.file = f"{name} [{shortened(record.id) or f'#{number}'}]"
        last_line = line
        others: Iterable[Record] | None = None
        if not choices.text_only and not fields.keys() <= _ONLY_TEXT:
            record.annotator = choices.annotator
            try:
                others = READERS[_reader_for(fields, usual, choices, line)](record, fields)
            except msgspec.ValidationError as error:
                template = gettext_noop("This is not a record: %(detail)s.")
                raise UnreadableFileError(line, template, detail=str(error)) from error
        yield record
        yield from others or ()


def _tool_of(fields: Fields) -> Format | None:
    listed = fields.get("spo_list")
    if isinstance(listed, list) and listed:
        return "duie" if duie.recognises(listed[0]) else "jsonl"
    if "spo_list" in fields:
        return None
    if isinstance(fields.get("data"), dict) and ("annotations" in fields or "text" not in fields):
        return "label-studio"
    if "h" in fields and "t" in fields:
        return "opennre"
    return "doccano" if doccano.recognises(fields) else None


def _reader_for(fields: Fields, usual: Format, choices: Choices, line: int) -> Format:
    tool = _tool_of(fields)
    if tool and choices.format not in (None, tool):
        template = gettext_noop("This record is in the format “%(found)s”, not “%(chosen)s”.")
        raise UnreadableFileError(line, template, found=tool, chosen=choices.format)
    if tool:
        return tool
    if "spo_list" in fields:  # DuIE's empty list vouches for nothing
        return "duie" if usual == "duie" else "jsonl"
    if keys := [key for key in _FOREIGN_LABELS if fields.get(key)]:
        template = gettext_noop(
            "The labels under “%(key)s” are in no known format. Convert them, or import the "
            "text only."
        )
        raise UnreadableFileError(line, template, key=min(keys))
    return "jsonl"


def _holder(fields: Fields) -> Fields:
    """Label Studio keeps the text one level down."""
    data = fields.get("data")
    if isinstance(data, dict) and "text" not in fields:
        return {key.strip().lower(): value for key, value in data.items()}
    return fields


def _text_of(fields: Fields, key: str, line: int) -> str:
    holder = _holder(fields)
    text = holder.get(key, holder.get("text")) if key else holder.get("text")
    if isinstance(text, str):
        return text
    tokens = fields.get("token")
    if isinstance(tokens, list) and all(isinstance(token, str) for token in tokens):
        return opennre.joined(tokens)[0]
    keys = [name for name, value in holder.items() if isinstance(value, str)]
    if holder is not fields and len(keys) == 1 and not key:
        return str(holder[keys[0]])
    if not keys or (key or "text") in holder:
        raise UnreadableFileError(
            line, gettext_noop("The record has no “%(key)s”."), key=key or "text"
        )
    template = gettext_noop("The record has no “%(key)s”. Choose the text’s column: %(columns)s.")
    raise ColumnNeededError(line, template, key=key or "text", columns=", ".join(keys[:20]))


def _check_storable(value: object, line: int) -> None:
    """No database stores a NUL, or half a surrogate pair."""
    try:
        encoded = msgspec.json.encode(value)
    except (ValueError, RecursionError) as error:
        raise _malformed(line, error) from error
    if b"\\u0000" in encoded.replace(b"\\\\", b""):
        raise UnreadableFileError(line, gettext_noop("The text holds a NUL character."))


def _malformed(line: int, detail: object) -> UnreadableFileError:
    template = gettext_noop("Each record must be one whole JSON object (%(detail)s).")
    return UnreadableFileError(line, template, detail=str(detail))
