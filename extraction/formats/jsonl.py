"""The record format: JSON Lines with `text` and `spo_list`."""

from functools import lru_cache
from typing import Annotated, Any

import msgspec

from extraction.formats.record import Record, SplitName
from extraction.types import Additions, Labels, Mention, Prediction, Triple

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


class _Unsought(msgspec.Struct):
    types: frozenset[str] = frozenset()
    pairs: frozenset[tuple[str, str, str]] = frozenset()


class _Line(msgspec.Struct):
    entities: list[_Span] | None = None
    spo_list: list[_Spo] | None = None
    rejected: list[_Spo] | None = None
    complete: bool | None = None
    complete_except: _Unsought | None = None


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
    if line.complete_except:
        vouched, record.unsought = (
            True,
            Additions(line.complete_except.types, line.complete_except.pairs),
        )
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
    text, labels = record.text, record.labels
    line: dict[str, object] = {"ID": record.id, "text": text}
    if labels is not None or record.predictions:
        entities, triples = _spelled(text, labels or Labels())
        if entities:
            line["entities"] = entities
        line["spo_list"] = triples
        if record.predictions:
            scored = (_spo(text, t) | {"score": round(s, 4)} for t, s in sorted(record.predictions))
            line["spo_list"] = [*triples, *scored]
        line["complete"] = record.complete
        if any(record.unsought):
            types, pairs = record.unsought
            line["complete_except"] = {"types": sorted(types), "pairs": sorted(pairs)}
    if record.rejected:
        line["rejected"] = [_spo(text, triple) for triple in sorted(record.rejected)]
    if record.split:
        line["split"] = record.split
    if record.annotator:
        line["annotator"] = record.annotator
    return msgspec.json.encode(line) + b"\n"


@lru_cache(maxsize=1)  # an answer is followed by the annotations that agree with it
def _spelled(text: str, labels: Labels) -> tuple[list[object], list[object]]:
    return [_span(text, m) for m in sorted(labels.mentions)], [
        _spo(text, t) for t in sorted(labels.triples)
    ]


def _span(text: str, mention: Mention) -> dict[str, object]:
    start, end, type_name = mention
    return {"name": text[start:end], "type": type_name, "pos": (start, end)}


def _spo(text: str, triple: Triple) -> dict[str, object]:
    return {
        "h": _span(text, triple.head),
        "t": _span(text, triple.tail),
        "relation": triple.relation,
    }
