import ast
import io
import json
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from extraction.formats import doccano, jsonl, opennre, reading
from extraction.formats.record import Record
from extraction.types import Labels, Mention, Prediction, Schema, Triple

TYPES, RELATIONS = ("部件", 'a "b"'), ("属于", "r/s")
SCHEMA = Schema(TYPES, dict.fromkeys(RELATIONS, frozenset((h, t) for h in TYPES for t in TYPES)))
quick = settings(max_examples=60, derandomize=True, deadline=None)


@st.composite
def records(draw):
    text = "𠮷" + draw(st.text('水🚗a"\\/\r\n\t \u2028\ufeff{],e\u0301', max_size=12)) + "漏"
    edges = st.lists(st.integers(0, len(text)), min_size=2, max_size=2, unique=True).map(sorted)
    mentions = st.builds(
        lambda span, kind: Mention(*span, kind),
        edges.filter(lambda span: text[span[0] : span[1]].strip()),
        st.sampled_from(TYPES),
    )
    triples = st.builds(Triple, mentions, st.sampled_from(RELATIONS), mentions)
    return Record(
        text,
        1,
        draw(st.text("a𠮷1", min_size=1, max_size=3)),
        labels=Labels.of(draw(st.sets(triples, max_size=4)), draw(st.sets(mentions, max_size=2))),
        complete=draw(st.booleans()),
        rejected=draw(st.frozensets(triples, max_size=2)),
        predictions=tuple(Prediction(t, 0.25) for t in sorted(draw(st.sets(triples, max_size=2)))),
        split=draw(st.sampled_from([None, "train", "validation", "test"])),
        annotator=draw(st.sampled_from(["", "李"])),
    )


def read(content):
    return reading.read(io.BytesIO(content), "a.jsonl", "zh")


@quick
@given(records())
def test_the_record_format(record):
    bare = Record(record.text, 2, record.id, split=record.split)
    assert read(jsonl.write(record) + jsonl.write(bare)) == [record, bare]


@quick
@given(records())
def test_doccano(record):
    record, bare = (
        replace(record, rejected=frozenset(), predictions=()),
        Record(record.text, 2, "b"),
    )
    assert read(doccano.write(record) + doccano.write(bare)) == [record, bare]


@quick
@given(records())
def test_opennre(record):
    lines = list(opennre.write(record, SCHEMA))
    found = read(b"".join(lines)) if lines else []
    triples = {triple for line in found for triple in line.labels.triples}
    denials = {triple for triple in triples if triple.relation == "NA"}
    assert triples - denials == record.labels.triples
    assert all(
        (line.text, line.split, line.problems) == (record.text, record.split, []) for line in found
    )
    # Unknown is not false.
    for denial in denials if not record.complete else ():
        assert {denial._replace(relation=name) for name in RELATIONS} <= record.rejected
    # Its loader evaluates each line as Python.
    assert [ast.literal_eval(line.decode()) for line in lines] == list(map(json.loads, lines))
