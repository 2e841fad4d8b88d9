"""The record format: JSON Lines with `text` and `spo_list`."""

from typing import Annotated, Any

import msgspec

from extraction.formats.record import Record, SplitName
from extraction.types import Labels, Mention, Prediction, Triple

_SPLITS = {"dev": "validation", "val": "validation", "valid": "validation"}


class _Span(msgspec.Struct):
    pos: tuple[int, int]
    name: str | None = None
    type: str | None = None


class _Spo(msgspec.Struct):
    h: _Span
    t: _Span
    relation: str | None = None
    score: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


class _Line(msgspec.Struct):
    entities: list[_Span] | None = None
    spo_list: list[_Spo] | None = None
    rejected: list[_Spo] | None = None
    complete: bool | None = None


def read_state(record: Record, fields: dict[str, Any]) -> None:
    """Other tools carry these keys along, so they are read in every JSON format."""
    split, annotator = fields.get("split"), fields.get("annotator")
    if isinstance(split, str):
        split = split.strip().lower()
    if split:
        record.split = msgspec.convert(_SPLITS.get(str(split), split), SplitName)
    if annotator:
        record.annotator = str(msgspec.convert(annotator, str | int)).strip()


def read_labels(record: Record, fields: dict[str, Any]) -> None:
    line = msgspec.convert(fields, _Line, strict=False)
    read_state(record, fields)
    listed = line.spo_list or []
    scored = any(spo.score is not None for spo in listed)
    vouched = not scored if line.complete is None else line.complete
    record.complete = line.spo_list is not None and vouched

    def mention(span: _Span) -> Mention | None:
        return record.mention(*span.pos, span.type or "", span.name)

    def triple(spo: _Spo) -> Triple | None:
        return record.triple(mention(spo.h), spo.relation or "", mention(spo.t))

    found = [(read, spo.score) for spo in listed if (read := triple(spo))]
    scores = [(read, score) for read, score in found if score is not None]
    record.distinct(read for read, _ in scores)
    record.predictions = tuple(Prediction(*item) for item in dict(scores).items())
    record.rejected = record.distinct(map(triple, line.rejected or ()))
    if line.spo_list is not None or line.entities:
        mentions = filter(None, map(mention, line.entities or ()))
        triples = record.distinct(read for read, score in found if score is None)
        record.labels = Labels.of(triples, mentions)


def write(record: Record) -> bytes:
    """One line. A record without labels has a `spo_list` only if it has predictions."""

    def span(mention: Mention) -> dict[str, object]:
        return {"name": mention.name_in(record.text), "type": mention.type, "pos": mention[:2]}

    def spo(triple: Triple) -> dict[str, object]:
        return {"h": span(triple.head), "t": span(triple.tail), "relation": triple.relation}

    line: dict[str, object] = {"ID": record.id, "text": record.text}
    labels = record.labels or Labels()
    if labels.mentions:
        line["entities"] = [span(mention) for mention in sorted(labels.mentions)]
    if record.labels is not None or record.predictions:
        line["spo_list"] = [
            *map(spo, sorted(labels.triples)),
            *({**spo(t), "score": round(score, 4)} for t, score in sorted(record.predictions)),
        ]
        line["complete"] = record.complete
    if record.rejected:
        line["rejected"] = [spo(triple) for triple in sorted(record.rejected)]
    if record.split:
        line["split"] = record.split
    if record.annotator:
        line["annotator"] = record.annotator
    return msgspec.json.encode(line) + b"\n"
