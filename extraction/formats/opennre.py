"""OpenNRE's lines: one pair each, which says nothing of the text's other pairs."""

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import Any

import msgspec

from extraction.formats.jsonl import read_state
from extraction.formats.problems import gettext_noop
from extraction.formats.record import Record
from extraction.text.names import fold
from extraction.text.sentences import Span
from extraction.text.wrapping import joint_between
from extraction.types import Entity, Labels, Mention, Schema, Triple

NA = "NA"
FILES = {"train": "train.txt", "validation": "val.txt", "test": "test.txt"}
CLASSES_FILE = "rel2id.json"


class _End(msgspec.Struct):
    pos: tuple[int, int]
    name: str | None = None
    type: str | None = None


class _Line(msgspec.Struct):
    h: _End
    t: _End
    relation: str | None = None
    text: str | None = None
    token: list[str] | None = None


def joined(tokens: list[str]) -> tuple[str, list[Span]]:
    """The text, and each token's span in it. Chinese tokens get no space between them."""
    pieces, spans, length = [], [], 0
    for before, token in zip(["", *tokens], tokens, strict=False):
        spaced = before and token and (before == "-" or joint_between(before, token))
        joint = " " if spaced else ""
        pieces += [joint, token]
        length += len(joint) + len(token)
        spans.append((length - len(token), length))
    return "".join(pieces), spans


def read_labels(record: Record, fields: dict[str, Any]) -> None:
    line = msgspec.convert(fields, _Line, strict=False)
    read_state(record, fields)
    tokens = joined(line.token)[1] if line.text is None and line.token else None

    def mention(end: _End) -> Mention | None:
        first, last = end.pos
        if tokens:
            if not 0 <= first < last <= len(tokens):
                template = gettext_noop("There is no text at %(start)s–%(end)s.")
                record.skip("mention", template, start=first, end=last)
                return None
            first, last = tokens[first][0], tokens[last - 1][1]
        # Its data sets lower the case of names, and space them as they please.
        is_there = end.name is not None and fold(end.name) == fold(record.text[first:last])
        return record.mention(first, last, end.type or "", None if is_there else end.name)

    triple = record.triple(mention(line.h), line.relation or "", mention(line.t))
    record.labels = Labels.of([triple] if triple else [])


def classes(schema: Schema) -> bytes:
    return msgspec.json.encode({name: n for n, name in enumerate((NA, *schema.relations))})


def write(record: Record, schema: Schema) -> Iterator[bytes]:
    """A line for each triple, and NA for each pair that is known to have no relation."""
    labels = record.labels or Labels()
    triples = sorted(triple for triple in labels.triples if triple.relation in schema.pairs)
    for triple in [*triples, *_denials(record, labels, schema)]:
        yield line_of(
            record.text, triple, _folded, **({"split": record.split} if record.split else {})
        )


def line_of(
    text: str, triple: Triple, entity_of: Callable[[Mention, str], Entity], **more: str
) -> bytes:
    """OpenNRE runs `eval` on each line, which fails on JSON's true and null."""

    def end(mention: Mention) -> dict[str, object]:
        key, kind = entity_of(mention, text)
        return {
            "id": f"{kind}:{key}",
            "name": mention.name_in(text),
            "type": kind,
            "pos": mention[:2],
        }

    line = {"text": text, "h": end(triple.head), "t": end(triple.tail), "relation": triple.relation}
    return msgspec.json.encode(line | more) + b"\n"


def _folded(mention: Mention, text: str) -> Entity:
    return Entity(fold(mention.name_in(text)), mention.type)


def _denials(record: Record, labels: Labels, schema: Schema) -> Iterator[Triple]:
    related = {(triple.head[:2], triple.tail[:2]) for triple in labels.triples}
    related |= {(t.tail[:2], t.head[:2]) for t in labels.triples if t.relation in schema.symmetric}
    pairs = sorted({(triple.head, triple.tail) for triple in record.rejected})
    for head, tail in permutations(sorted(labels.mentions), 2) if record.complete else pairs:
        possible = {
            schema.canonical(Triple(head, relation, tail))
            for relation in schema.relations
            if schema.allows(head.type, relation, tail.type)
        }
        is_pair = possible and head[:2] != tail[:2] and (head[:2], tail[:2]) not in related
        if is_pair and (record.complete or possible <= record.rejected):
            yield Triple(head, NA, tail)
