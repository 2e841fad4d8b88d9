import csv
import io
import json

import pytest

from annotator.actions.agreement import agreement
from annotator.actions.exports import FORMATS
from annotator.actions.imports.files import ImportOptions, import_file
from annotator.queries.status import status
from annotator.queries.training import snapshot
from tests.cast import bring, facts, load, make_project
from tests.texts import BEARING, FAULT, LEAK, PART, PUMP, STATE, fault, record, reports, spo


def download(person, name):
    return person.open("export", name).getvalue()


def test_csv_has_one_row_a_fact_with_its_evidence(project, manager):
    again = "开机正常。水泵又漏水了。随后停机。"
    load(project, record(again, fault(again, "水泵", "漏水")), record(LEAK, PUMP))
    header, row = csv.reader(io.StringIO(download(manager, "csv").decode("utf-8-sig")))
    assert header[:5] == ["head", "head_type", "relation", "tail", "tail_type"]
    assert row[:8] == ["水泵", PART, FAULT, "漏水", STATE, PART, FAULT, STATE]
    assert row[8:13] == ["2", "reports.jsonl", "", "1", "水泵又漏水了。"]
    assert project.changes.filter(action="export", user=manager.user).count() == 1


def test_proposals_and_disputes_are_in_no_graph_export(project, manager, first, second):
    load(project, record(LEAK, PUMP, annotator="first"), record(LEAK, BEARING, annotator="second"))
    load(project, {"text": "水泵漏水", "spo_list": [spo(LEAK, PUMP, score=0.99)]})
    for name in ("csv", "cypher"):
        assert "水泵".encode() not in download(manager, name)


def test_a_long_record_comes_out_as_it_went_in(project, manager):
    text = "甲" * 200 + "。\r\n𠮷水泵漏水。" + "乙" * 200 + "。轴承磨损。"
    line = record(text, fault(text, "水泵", "漏水"), fault(text, "轴承", "磨损"), ID="r1")
    load(project, line)
    assert project.passages.count() > 1
    exported = json.loads(download(manager, "jsonl"))
    assert {key: exported[key] for key in line} == line


def test_a_round_trip_keeps_the_projects_state(project, manager, first, second):
    load(project, *reports()[:20], *(f"第{n}号报告。" for n in range(20)), split=None)
    load(project, record(LEAK, PUMP, annotator="first"), record(LEAK, BEARING, annotator="second"))
    load(project, {"text": "水泵漏水", "rejected": [spo(LEAK, PUMP)]})
    load(project, *(record("水泵漏水了", PUMP, annotator=name) for name in ("first", "second")))
    copy = make_project("copy")
    exported = download(manager, "jsonl")
    for target in (copy, project):
        report = import_file(target, None, io.BytesIO(exported), "export.jsonl", ImportOptions())
        assert report.skipped == []
    assert (status(copy), facts(copy)) == (status(project), facts(project))
    assert agreement(copy).by_pair() == agreement(project).by_pair()
    assert snapshot(copy, "bag") == snapshot(project, "bag")
    assert (status(copy).disputed, status(copy).rejected) == (1, 1)


@pytest.mark.parametrize("name", ["doccano", "opennre"])
def test_answers_go_to_another_tool_and_come_back(project, manager, name):
    load(project, record("🚗" + LEAK, PUMP.shifted(1), BEARING.shifted(1)), "甲。", split="test")
    load(project, *reports()[:5], record(LEAK, PUMP, annotator="li"))
    copy = make_project("copy")
    suffix = FORMATS[name].suffix
    assert bring(copy, f"a.{suffix}", download(manager, name), split=None).skipped == []
    assert (facts(copy), status(copy).settled_triples) == (facts(project), 7)
    assert copy.passages.get(text="🚗" + LEAK).split == "test"
    assert copy.passages.filter(complete=True).count() == (6 if name == "doccano" else 0)
    assert copy.verdicts.count() == (0 if name == "doccano" else 4)


def test_annotators_go_to_doccano_apart_and_come_back_apart(project, manager):
    load(project, record(LEAK, PUMP, annotator="li"), record(LEAK, annotator="wu"))
    load(project, *(record("水泵漏水", PUMP, annotator=name) for name in ("li", "wu")))
    load(make_project("other"), record(LEAK, annotator="stranger"))
    copy = make_project("copy")
    report = bring(copy, "a.zip", download(manager, "doccano-annotators"))
    assert [file.name for file in report.imported.files.order_by("id")] == ["li.jsonl", "wu.jsonl"]
    assert (status(copy), facts(copy)) == (status(project), facts(project))
