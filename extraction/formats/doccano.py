"""doccano's JSONL. Its pages count in UTF-16 units."""

from typing import Any

import msgspec

from extraction.formats.jsonl import read_state
from extraction.formats.offsets import CODE_POINTS, utf16
from extraction.formats.record import Record
from extraction.types import Labels


class _Entity(msgspec.Struct):
    start_offset: int
    end_offset: int
    label: str | None = None
    id: int | str | None = None
    entity_span: str | None = None


class _Relation(msgspec.Struct):
    from_id: int | str
    to_id: int | str
    type: str | None = None


class _Line(msgspec.Struct):
    entities: list[_Entity] | None = None
    relations: list[_Relation] | None = None
    label: list[tuple[int, int, str]] | None = None  # in a project without relations
    complete: bool | None = None


def recognises(fields: dict[str, Any]) -> bool:
    def first(key: str) -> object:
        listed = fields.get(key)
        return listed[0] if isinstance(listed, list) and listed else None

    entity = first("entities")
    has_offsets = isinstance(entity, dict) and "start_offset" in entity
    return "relations" in fields or has_offsets or isinstance(first("label"), list)


def read_labels(record: Record, fields: dict[str, Any]) -> None:
    line = msgspec.convert(fields, _Line, strict=False)
    read_state(record, fields)
    entities = [*(line.entities or ()), *(_Entity(*span) for span in line.label or ())]
    # doccano writes a text that nobody opened just like one without labels, so an empty
    # line is "no triples" only where it says so, or in one person's finished work.
    if not (entities or line.relations or record.annotator or line.complete is not None):
        return
    record.complete = line.relations is not None and line.complete is not False
    rulers = (utf16(record.text), CODE_POINTS)
    mentions = [
        (e.id, record.mention(e.start_offset, e.end_offset, e.label or "", e.entity_span, rulers))
        for e in entities
    ]
    by_id = {str(key): found for key, found in mentions}
    triples = record.distinct(
        record.triple(by_id.get(str(link.from_id)), link.type or "", by_id.get(str(link.to_id)))
        for link in line.relations or ()
    )
    record.labels = Labels.of(triples, (found for _, found in mentions if found))


def write(record: Record) -> bytes:
    """One line. doccano keeps the keys that it does not know, and exports them again."""
    labels, unit = record.labels or Labels(), utf16(record.text).unit
    ids = {mention: number for number, mention in enumerate(sorted(labels.mentions), 1)}
    line: dict[str, object] = {
        "id": record.id,
        "text": record.text,
        "entities": [
            {"id": number, "label": label, "start_offset": unit(start), "end_offset": unit(end)}
            for (start, end, label), number in ids.items()
        ],
        "relations": [
            {"id": number, "from_id": ids[head], "to_id": ids[tail], "type": relation}
            for number, (head, relation, tail) in enumerate(sorted(labels.triples), 1)
        ],
    }
    if record.labels is not None:
        line["complete"] = record.complete
    if record.split:
        line["split"] = record.split
    if record.annotator:
        line["annotator"] = record.annotator
    return msgspec.json.encode(line) + b"\n"
