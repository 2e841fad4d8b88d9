import io

import pytest

from extraction.formats import batches, decoding, limits
from extraction.formats.choices import Choices
from extraction.formats.problems import UnreadableFileError
from tests.documents import zipped
from tests.texts import json_lines


def results(entries):
    found = {}
    for entry in entries:
        try:
            with entry.reading("zh", Choices()) as reading:
                found[entry.name] = "".join(record.text for record in reading.records())
        except UnreadableFileError as error:
            found[entry.name] = str(error)
    return found


def unzipped(content):
    return results(batches.in_file(io.BytesIO(content), "a.zip"))


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_a_zip_keeps_chinese_names_that_it_does_not_mark_as_such(encoding):
    name = "资料\\故障报告.txt".encode(encoding)
    stand_in = "x" * len(name)
    content = zipped({stand_in: "甲", "__MACOSX/._a.txt": "x", "~$b.docx": "x", "Thumbs.db": "x"})
    assert unzipped(content.replace(stand_in.encode(), name)) == {"资料/故障报告.txt": "甲"}


def test_a_damaged_or_too_deep_member_does_not_stop_the_others():
    deep = zipped({"z.txt": "深"})
    for _ in range(limits.MAX_NESTING - 1):
        deep = zipped({"d.zip": deep})
    found = unzipped(
        zipped({"bad.zip": "x", "d.zip": deep, "in.zip": zipped({"b.txt": "乙"}), "a.txt": "甲"})
    )
    assert (found["a.txt"], found["in.zip/b.txt"]) == ("甲", "乙")
    assert "cannot be opened" in found["bad.zip"]
    assert "nested more than" in found["/".join(["d.zip"] * limits.MAX_NESTING)]


@pytest.mark.parametrize(
    ("limit", "value", "cause"),
    [("MAX_UNPACKED_MEGABYTES", 1, "unpacks to more"), ("MAX_FILES", 1, "more than 1 files")],
)
def test_a_zip_past_a_limit_is_refused_whole(monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    [(name, reason)] = unzipped(zipped({"a.txt": "a" * 2**20, "b.txt": "b"})).items()
    assert (name, cause in reason) == ("a.zip", True)


def test_only_files_with_the_same_texts_are_taken_for_doccanos_people():
    def people(*ids):
        lines = (json_lines({"id": n, "text": "甲", "relations": []}) for n in ids)
        content = zipped(dict(zip(("li.jsonl", "wu.jsonl"), lines, strict=True)))
        return [entry.person for entry in batches.in_file(io.BytesIO(content), "a.zip")]

    assert (people(1, 1), people(1, 2)) == (["li", "wu"], ["", ""])


def test_either_of_brats_files_brings_the_other_once(tmp_path):
    paths = [tmp_path / "a.ann", tmp_path / "a.txt"]
    for path in paths:
        path.touch()
    for given in (paths, paths[:1], paths[1:], [tmp_path]):
        assert [(e.name, e.standoff.name) for e in batches.in_paths(given)] == [("a.txt", "a.ann")]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_a_file_that_is_longer_than_the_sample_of_its_encoding(monkeypatch, encoding):
    monkeypatch.setattr(decoding, "_SAMPLE", 2**16 + 100)
    for lead in ("", "a", "ab"):
        text = lead + "水泵漏水。\n" * 7000
        assert decoding.decode(io.BytesIO(text.encode(encoding)), "zh") == text


def test_an_endless_line_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_LENGTH", 1000)
    found = unzipped(zipped({"a.txt": "甲\n" + "a" * 2000, "b.json": '{"text": "' + "a" * 2000}))
    assert [reason[:36] for reason in found.values()] == [
        f"line {n}: A line or record is longer t" for n in (2, 1)
    ]
