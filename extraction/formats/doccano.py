"""doccano's JSONL export of a project with relations."""

from itertools import accumulate
from typing import Any

import msgspec

from extraction.formats.problems import gettext_noop
from extraction.formats.record import Record
from extraction.types import Labels, Mention


class _Entity(msgspec.Struct):
    start_offset: int
    end_offset: int
    label: str
    id: int | str | None = None
    entity_span: str | None = None


class _Relation(msgspec.Struct):
    from_id: int | str
    to_id: int | str
    type: str | None = None


class _Line(msgspec.Struct):
    entities: list[_Entity] | None = None
    relations: list[_Relation] | None = None


def recognises(fields: dict[str, Any]) -> bool:
    entities = fields.get("entities")
    first = entities[0] if isinstance(entities, list) and entities else None
    return "relations" in fields or (isinstance(first, dict) and "start_offset" in first)


def read_labels(record: Record, fields: dict[str, Any]) -> None:
    line = msgspec.convert(fields, _Line, strict=False)
    # doccano writes a text that nobody opened just like one without labels, so an empty
    # line is "no triples" only in a file that is one person's finished work.
    labelled = line.entities or line.relations or record.annotator
    record.complete = bool(labelled) and line.relations is not None
    if not labelled:
        return
    units = accumulate((1 + (character > "\uffff") for character in record.text), initial=0)
    code_point_at = {unit: offset for offset, unit in enumerate(units)}

    def mention(entity: _Entity) -> Mention | None:
        start, end = entity.start_offset, entity.end_offset
        if start in code_point_at and end in code_point_at:
            offsets = code_point_at[start], code_point_at[end]
            return record.mention(*offsets, entity.label, entity.entity_span)
        record.skip(gettext_noop("There is no text at %(start)s–%(end)s."), start=start, end=end)
        return None

    mentions = [(entity.id, mention(entity)) for entity in line.entities or ()]
    by_id = dict(mentions)
    triples = [
        record.triple(by_id.get(link.from_id), link.type or "", by_id.get(link.to_id))
        for link in line.relations or ()
    ]
    record.labels = Labels.of(filter(None, triples), (found for _, found in mentions if found))
