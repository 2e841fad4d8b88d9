"""Label Studio's JSON export: tasks, each with any number of people's annotations."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from extraction.formats.offsets import CODE_POINTS, utf16
from extraction.formats.problems import gettext_noop
from extraction.formats.record import Record
from extraction.types import Labels, Mention, Prediction, Triple


class _Value(msgspec.Struct):
    start: Any = None  # in other kinds of result, a path or a time
    end: Any = None
    text: Any = None
    labels: list[str] | None = None


class _Result(msgspec.Struct):
    type: str = ""
    id: str | int | None = None
    value: _Value | None = None
    from_id: str | int | None = None
    to_id: str | int | None = None
    direction: str | None = None
    labels: list[str] | None = None


class _Annotation(msgspec.Struct):
    result: list[_Result] | None = None
    completed_by: int | str | dict[str, Any] | None = None
    was_cancelled: bool | None = False
    score: float | None = None


class _Task(msgspec.Struct):
    annotations: list[_Annotation] | None = None
    completions: list[_Annotation] | None = None  # their name before version 1.0
    predictions: list[_Annotation | int] | None = None  # some exports give only the ids
    drafts: list[Any] | None = None


def read_labels(record: Record, fields: dict[str, Any]) -> list[Record]:
    task = msgspec.convert(fields, _Task, strict=False)
    listed = task.annotations or task.completions or []
    found: list[Record] = []

    def another() -> Record:
        found.append(
            Record(record.text, record.line, record.id, file=record.file) if found else record
        )
        return found[-1]

    for annotation in listed:
        if annotation.was_cancelled:
            record.report("other", gettext_noop("The annotator skipped this task."))
        else:
            own = another()
            own.annotator, own.complete = _person(annotation.completed_by), True
            own.labels = _labels(own, annotation.result or [])
    for _ in task.drafts or ():
        record.report("other", gettext_noop("A draft was never submitted."))
    for guess in task.predictions or ():
        score = guess.score if isinstance(guess, _Annotation) else None
        if isinstance(guess, int) or score is None or not 0 <= score <= 1 or found:
            template = gettext_noop(
                "A model’s prediction becomes proposals only with a score, on an unlabelled task."
            )
            record.report("other", template)
        else:
            own = another()
            triples = sorted(_labels(own, guess.result or []).triples)
            own.annotator, own.predictions = "", tuple(Prediction(t, score) for t in triples)
    return found[1:]


def _person(completed_by: int | str | dict[str, Any] | None) -> str:
    if isinstance(completed_by, dict):
        completed_by = completed_by.get("email") or completed_by.get("id")
    if isinstance(completed_by, str) and not completed_by.isdigit():
        return re.sub(r"[^\w.@+-]+", "_", completed_by)
    return "" if completed_by is None else f"label-studio-{completed_by}"


def _labels(record: Record, results: list[_Result]) -> Labels:
    mentions: set[Mention] = set()
    by_id: dict[object, Mention] = {}
    for result in results:
        if result.type != "relation":
            for mention in _mentions(record, result):
                mentions.add(mention)
                by_id.setdefault(result.id, mention)
    triples: list[Triple | None] = []
    for result in results:
        if result.type == "relation":
            ends = by_id.get(result.from_id), by_id.get(result.to_id)
            ways = {"left": [ends[::-1]], "bi": [ends, ends[::-1]]}.get(result.direction or "")
            for relation in result.labels or [""]:
                triples += [record.triple(head, relation, tail) for head, tail in ways or [ends]]
    return Labels.of(record.distinct(triples), mentions)


def _mentions(record: Record, result: _Result) -> Iterator[Mention]:
    value = result.value or _Value()
    if result.type != "labels" or value.start is None:
        template = gettext_noop("Only spans of text and their relations are imported.")
        record.report("other", template, result.type)
        return
    start, end = msgspec.convert((value.start, value.end), tuple[int, int], strict=False)
    name = value.text if isinstance(value.text, str) else None
    if name and name not in record.text:  # it writes a line break as two characters
        name = name.replace("\\n", "\n").replace("\\r", "\r")
    rulers = (CODE_POINTS, utf16(record.text))  # the second until late 2021
    for label in value.labels or [""]:
        if mention := record.mention(start, end, label, name, rulers):
            yield mention
