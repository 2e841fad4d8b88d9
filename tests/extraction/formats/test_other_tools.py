import io
import json

import pytest

from extraction.formats.choices import Choices
from extraction.formats.problems import UnreadableFileError
from extraction.formats.reading import Reading
from extraction.types import Labels
from tests.documents import PUMP_RESULTS, PUMP_STANDOFF, label_studio, link, span
from tests.texts import FAULT, LEAK, PART, PUMP, STATE, json_lines


def read(content, standoff=None, **choices):
    beside = (io.BytesIO(standoff), "a.ann") if standoff is not None else None
    reading = Reading(io.BytesIO(content), "a.txt", "zh", Choices(**choices), beside)
    return list(reading.records())


def spelled(record):
    triples = record.labels.triples
    return sorted((h.name_in(record.text), r, t.name_in(record.text)) for h, r, t in triples)


@pytest.mark.parametrize("start", [4, 6], ids=["code points", "UTF-16"])
def test_label_studios_text_tells_how_it_counted(start):
    results = [
        span("a", start, start + 2, PART, "水泵"),
        span("b", start + 2, start + 4, STATE, "漏水"),
    ]
    [found] = read(label_studio("🚗𠮷\r\n" + LEAK, [*results, link()]))
    assert (found.labels, found.complete) == (Labels.of([PUMP.shifted(4)]), True)


@pytest.mark.parametrize(
    ("relation", "expected"),
    [
        (link("b", "a", direction="left"), {PUMP}),
        (link(direction="bi"), {PUMP, PUMP.reversed()}),
        (link(labels=[FAULT, "伴随"]), {PUMP, PUMP._replace(relation="伴随")}),
        (link(labels=[]), set()),
        (link("a", "gone"), set()),
    ],
)
def test_label_studios_relations(relation, expected):
    [found] = read(label_studio(LEAK, [*PUMP_RESULTS[:2], relation]))
    assert found.labels.triples == expected
    assert [problem.item for problem in found.problems] == ([] if expected else ["triple"])


def test_label_studio_keeps_people_apart_and_takes_no_skip_draft_or_prediction_for_work():
    people = (
        {"result": PUMP_RESULTS, "was_cancelled": True},
        PUMP_RESULTS,
        {"result": [], "completed_by": {"id": 3, "email": "li@example.org"}},
    )
    guesses = [{"result": PUMP_RESULTS, "score": 0.8}]
    second, third = read(label_studio(LEAK, *people, drafts=[{}], predictions=guesses))
    assert (second.annotator, second.labels, second.complete) == (
        "label-studio-2",
        Labels.of([PUMP]),
        True,
    )
    assert (third.annotator, third.labels, third.complete) == ("li@example.org", Labels(), True)
    assert [problem.file for problem in second.problems] == ["a.txt [7]"] * 3
    [guessed] = read(label_studio(LEAK, predictions=guesses))
    assert (guessed.labels, guessed.predictions) == (None, ((PUMP, 0.8),))


@pytest.mark.parametrize("saved", ["甲\n" + LEAK, "\ufeff甲\r\n" + LEAK])
@pytest.mark.parametrize("start", [2, 3, 4], ids=["LF", "CRLF", "CRLF and a BOM"])
def test_brats_offsets_hold_however_the_text_was_and_is_saved(saved, start):
    standoff = PUMP_STANDOFF.replace(" 2 4", f" {start + 2} {start + 4}")
    standoff = standoff.replace(" 0 2", f" {start} {start + 2}").replace("\n", "\r\n")
    [found] = read(saved.encode(), standoff.encode("gbk"))
    assert (found.text, found.labels) == ("甲\n" + LEAK, Labels.of([PUMP.shifted(2)]))


def test_what_brat_has_beyond_spans_and_relations_is_reported_with_its_line():
    more = f"T3\t{PART} 5 6;7 8\t轴 磨\nT4\t{PART} 6 8\t轴承\n\n"
    more += f"R2\t{FAULT} Arg1:T3 Arg2:T2\n*\tSame T1 T2\n?"
    [found] = read(LEAK.encode(), (PUMP_STANDOFF + more).encode())
    assert (found.labels, found.complete) == (Labels.of([PUMP]), False)
    assert [(p.file, p.line, p.item) for p in found.problems] == [
        ("a.ann", line, item)
        for line, item in [
            (4, "mention"),
            (5, "mention"),
            (7, "triple"),
            (8, "other"),
            (9, "other"),
        ]
    ]


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        (["The", "Oil", "pump", "leaks"], "The Oil pump leaks"),
        (["该", "油", "泵", "漏"], "该油泵漏"),
    ],
)
def test_opennre_counts_tokens_where_it_has_them(tokens, text):
    head, tail = {"name": " ".join(tokens[1:3]).lower(), "pos": [1, 3]}, {"pos": [3, 4]}
    [found] = read(json_lines({"token": tokens, "h": head, "t": tail, "relation": "r"}))
    assert (found.text, found.complete) == (text, False)
    assert spelled(found) == [("Oil pump", "r", "leaks") if text.isascii() else ("油泵", "r", "漏")]


def test_duie_finds_the_closest_pair_and_vouches_for_nothing():
    text = "水泵已换。新水泵漏水。"
    listed = [
        {"subject": "水泵", "predicate": FAULT, "object": {"@value": "漏水", "onDate": "周一"}},
        {"subject": "阀门", "predicate": FAULT, "object": "漏水"},
    ]
    empty, found = read(
        json_lines({"text": "甲", "spo_list": []}, {"text": text, "spo_list": listed})
    )
    assert [triple.extent for triple in found.labels.triples] == [(6, 10)]
    assert [problem.item for problem in found.problems] == ["other", "note", "triple"]
    assert (found.complete, empty.complete, empty.labels) == (False, False, None)


def test_a_chosen_format_is_held_to():
    with pytest.raises(UnreadableFileError, match="“label-studio”, not “doccano”"):
        read(label_studio(LEAK, PUMP_RESULTS), format="doccano")


def test_records_are_read_across_the_pieces_of_a_long_file():
    texts = [f"第{n}号𠮷\\" for n in range(20_000)]
    for saved in (json.dumps([{"text": t} for t in texts]), json.dumps(texts, indent=1)):
        assert [record.text for record in read(saved.encode("utf-16"), format="jsonl")] == texts
