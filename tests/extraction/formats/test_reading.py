import io
import json

import pytest

from extraction.formats import limits, reading
from extraction.formats.choices import Choices
from extraction.formats.problems import UnreadableFileError
from extraction.types import Labels
from tests.texts import FAULT, LEAK, PART, PUMP, STATE, json_lines, record

CLEAN = json_lines(record(LEAK, PUMP, ID="r1"), {"text": "阀门\u2028卡滞。"}).decode()


def read(content, name="file.jsonl", **options):
    return reading.read(io.BytesIO(content), name, "zh", Choices(**options))


def doccano_line(text, head, tail, relation=FAULT):
    entities = [
        {"id": number, "label": label, "start_offset": start, "end_offset": end}
        for number, (label, (start, end)) in enumerate([(PART, head), (STATE, tail)])
    ]
    relations = [{"from_id": 0, "to_id": 1, "type": relation}]
    return json_lines({"text": text, "entities": entities, "relations": relations})


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("gb18030"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        (CLEAN + "\n \n").encode(),
        CLEAN.replace('"text"', '"Text"').replace('"ID"', '"id"').encode(),
    ],
    ids=range(7),
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    assert read(saved) == read(saved, "renamed.TXT") == read(CLEAN.encode())
    assert read(saved)[0].labels == Labels.of([PUMP])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "a"', "one whole JSON object"),
        (b'["text"]', "Expected `object`"),
        (b'{"text": 3}', "no “text”"),
        (b'{"text": "a\\u0000"}', "NUL"),
        (b'{"text": "\\ud800"}', "JSON"),
        (b'{"text": "a", "spo_list": [{"h": {}}]}', r"missing required field `pos`"),
        (b'{"text": "a", "split": "holdout"}', "holdout"),
        (b'{"text": "a", "spans": [[0, 1]]}', "under “spans”"),
        (b'{"text": "a", "x": ' + b"[" * 100_000, "JSON"),
    ],
    ids=range(9),
)
def test_a_malformed_line_is_refused_with_its_number_and_cause(line, cause):
    with pytest.raises(UnreadableFileError, match=f"line 4: .*{cause}"):
        read(CLEAN.encode() + b"\n" + line)


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (b"", "a.txt", "no text"),
        (b"PK\3\4\0\0\0", "a.txt", "not a text"),
        (b"x", "a.png", "png files"),
        (b"x", "a.doc", "save it as .docx"),
        (b"x", "a.rar", "as a ZIP"),
        (b"T1", "a.ann", "both X.txt and X.ann"),
    ],
)
def test_a_file_without_text_is_refused(content, name, cause):
    with pytest.raises(UnreadableFileError, match=cause):
        read(content, name)


def test_an_indented_array_with_a_stray_nan_reads_with_its_own_line_numbers():
    array = json.dumps([{"text": "甲", "weight": float("nan")}, record(LEAK, PUMP)], indent=1)
    assert [(r.line, r.text) for r in read(array.encode(), "a.json")] == [(2, "甲"), (6, LEAK)]


def test_a_file_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    with pytest.raises(UnreadableFileError, match="larger than 1 MB"):
        read(b"a" * (2**20 + 1), "a.txt")


def test_an_offset_that_misses_its_name_is_reported_and_never_shifted():
    [found] = read(json_lines({**record(LEAK, PUMP), "text": "该" + LEAK}))
    assert (found.labels, found.complete) == (Labels(), False)
    assert str(found.problems[0]) == "The text at 0–2 is “该水”, not “水泵”."


def test_doccano_counts_utf16_units():
    [found] = read(doccano_line("🚗𠮷：水泵漏水", (5, 7), (7, 9)))
    assert found.labels == Labels.of([PUMP.shifted(3)])
    assert found.complete


def test_doccano_items_that_cannot_be_kept_are_reported():
    halved, untyped = read(
        doccano_line("𠮷漏水", (0, 1), (2, 4)) + doccano_line(LEAK, (0, 2), (2, 4), "")
    )
    assert str(halved.problems[0]) == "There is no text at 0–1."
    assert [(p.about, str(p)) for p in untyped.problems] == [
        ("水泵 → ? → 漏水", "The relation has no type.")
    ]


def test_an_empty_doccano_line_is_no_triples_only_in_one_persons_file():
    line = json_lines({"text": LEAK, "entities": [], "relations": []})
    assert read(line)[0].labels is None
    assert read(line, annotator="first")[0].complete


def test_headings_divide_plain_text():
    found = read("前言\n\n# 总则\n## 范围\n\n　　第一条。\n第二条。\n".encode(), "law.md")
    assert [(r.line, r.heading, r.text) for r in found] == [
        (1, "", "前言"),
        (6, "总则 / 范围", "第一条。\n第二条。"),
    ]
