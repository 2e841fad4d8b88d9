"""DuIE 1.0 and 2.0: triples by name, without offsets, and not all that a text has."""

import re
from itertools import islice, product
from typing import Any

import msgspec

from extraction.formats.jsonl import read_state
from extraction.formats.problems import gettext_noop
from extraction.formats.record import Record, shortened
from extraction.text.names import splits_a_word
from extraction.types import Labels, Mention, Triple

_MAIN = "@value"
_MOST_OCCURRENCES = 100


class _Spo(msgspec.Struct):
    subject: str
    predicate: str | None
    object: str | dict[str, str]
    subject_type: str | None = None
    object_type: str | dict[str, str] | None = None


class _Line(msgspec.Struct):
    spo_list: list[_Spo] | None = None


def recognises(spo: object) -> bool:
    return isinstance(spo, dict) and "subject" in spo


def read_labels(record: Record, fields: dict[str, Any]) -> None:
    listed = msgspec.convert(fields, _Line).spo_list
    read_state(record, fields)
    if listed:
        record.labels = Labels.of(record.distinct(_triple(record, spo) for spo in listed))


def _triple(record: Record, spo: _Spo) -> Triple | None:
    """Where a name recurs, the two that stand closest together are taken to be meant."""
    name, type_name = _main(spo.object), _main(spo.object_type)
    about = f"{shortened(spo.subject)} → {spo.predicate or '?'} → {shortened(name)}"
    for slot, value in spo.object.items() if isinstance(spo.object, dict) else ():
        if slot != _MAIN:
            template = gettext_noop("A triple has no place for “%(slot)s”: %(value)s.")
            record.report("other", template, about, slot=slot, value=shortened(value))
    heads = _occurrences(record.text, spo.subject, spo.subject_type or "")
    tails = _occurrences(record.text, name, type_name)
    if not (heads and tails):
        missing = shortened(name if heads else spo.subject)
        record.skip("triple", gettext_noop("“%(name)s” is not in the text."), about, name=missing)
        return None
    pairs = list(product(heads, tails))
    head, tail = min(pairs, key=lambda pair: (Mention.overlaps(*pair), _distance(*pair)))
    if len(pairs) > 1:
        template = gettext_noop("A name occurs more than once. The closest pair was taken.")
        record.report("note", template, about)
    return record.triple(head, spo.predicate or "", tail)


def _main(value: str | dict[str, str] | None) -> str:
    return value.get(_MAIN, "") if isinstance(value, dict) else value or ""


def _occurrences(text: str, name: str, type_name: str) -> list[Mention]:
    """DuIE 1.0 lowers the case of names, but not of the text."""
    if not name.strip():
        return []
    matches = islice(re.finditer(re.escape(name.strip()), text, re.IGNORECASE), _MOST_OCCURRENCES)
    found = [Mention(*match.span(), type_name.strip()) for match in matches]
    words = [m for m in found if not (splits_a_word(text, m.start) or splits_a_word(text, m.end))]
    return words or found


def _distance(head: Mention, tail: Mention) -> int:
    return max(head.start, tail.start) - min(head.end, tail.end)
