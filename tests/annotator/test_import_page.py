import csv
import io

import pytest
from celery import current_app
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Job, Role, Upload
from annotator.tasks.imports import import_upload
from extraction.formats import limits
from tests.cast import Person, facts, make_project
from tests.texts import BEARING, FAULT, LEAK, PART, PUMP, STATE, json_lines, record

IN_CHINESE = {"Accept-Language": "zh-CN"}


@pytest.fixture(autouse=True)
def _no_broker(monkeypatch):
    monkeypatch.setattr(current_app, "send_task", lambda *_, **__: None)


def upload(manager, files, **data):
    sent = [SimpleUploadedFile(name, content) for name, content in files.items()]
    return manager.press("imports", files=sent, **data)


def start(manager, **choices):
    page = manager.press("preview", Upload.objects.get().pk, **choices)
    for job in Job.objects.filter(state="queued"):
        import_upload(job.pk)
    return page


def test_the_preview_shows_format_and_highlights_and_stores_nothing(project, manager):
    page = upload(manager, {"报告.jsonl": json_lines(record("<b>" + LEAK, PUMP.shifted(3)))})
    assert "JSON records" in page.text
    [shown] = page.context["shown"]
    assert [piece.text for piece in shown["text"].pieces if piece.tint] == ["水泵", "漏水"]
    assert "&lt;b&gt;" in page.text
    assert (project.documents.count(), project.imports.count(), project.jobs.count()) == (0, 0, 0)


def test_a_discarded_upload_leaves_no_file(manager, django_capture_on_commit_callbacks):
    upload(manager, {"a.txt": LEAK.encode()})
    waiting = Upload.objects.get()
    assert waiting.file.storage.exists(waiting.file.name)
    with django_capture_on_commit_callbacks(execute=True):
        manager.press("discard_upload", waiting.pk)
    assert (Upload.objects.count(), waiting.file.storage.exists(waiting.file.name)) == (0, False)


def test_an_upload_is_its_senders_alone(project, manager):
    upload(manager, {"a.txt": LEAK.encode()})
    other = Person(project, "other", Role.MANAGER)
    assert other.open("preview", Upload.objects.get().pk).status_code == 404


def test_a_fault_beyond_the_preview_names_file_line_and_cause_and_stores_nothing(project, manager):
    lines = json_lines(record(LEAK, PUMP._replace(relation="位于"), annotator="new"))
    upload(manager, {"报告.jsonl": lines + b'{"text": "a"}\n' * 6000 + b'{"text": "broken\n'})
    start(manager, extend_ontology="on")
    assert "报告.jsonl, line 6002: Each record must be one whole" in manager.open("imports").text
    in_chinese = manager.get(manager.url("imports"), headers=IN_CHINESE)
    assert "报告.jsonl 第 6002 行: 每条记录必须是" in in_chinese.text
    assert (project.documents.count(), project.members.count()) == (0, 1)
    assert not project.ontology.relation_types.filter(name="位于").exists()
    assert (Job.objects.get().state, Upload.objects.count()) == ("failed", 0)


def test_what_was_left_out_is_listed_in_the_readers_language(project, manager):
    upload(manager, {"报告.jsonl": json_lines(record(LEAK, PUMP, BEARING.reversed()))})
    start(manager)
    assert "Items left out: 1." in manager.open("imports").text
    address = manager.url("import_report", project.imports.get().pk)
    english, chinese = (
        list(csv.reader(io.StringIO(manager.get(address, headers=h).getvalue().decode())))[1]
        for h in ({}, IN_CHINESE)
    )
    assert english[:4] == ["报告.jsonl", "1", "Triple", "磨损 → 部件故障 → 轴承"]
    assert english[4].startswith("The ontology does not allow")
    assert (chinese[2], chinese[4][:2]) == ("三元组", "本体")


def test_unknown_labels_are_mapped_added_or_left_out(project, manager):
    renamed = PUMP._replace(head=PUMP.head._replace(type="零件"), relation="坏了")
    others = [BEARING._replace(relation=name) for name in ("伴随", "位于")]
    page = upload(manager, {"a.jsonl": json_lines(record(LEAK, renamed, *others))})
    asked = {row.name: row.chosen for _, rows in page.context["unknown"] for row in rows}
    assert asked == dict.fromkeys(
        ["type:零件", "relation:坏了", "relation:伴随", "relation:位于"], "leave"
    )
    chosen = {"type:零件": f"as:{PART}", "relation:坏了": f"as:{FAULT}", "relation:伴随": "add"}
    start(manager, **asked | chosen, extend_ontology="on")
    assert facts(project) == [("水泵", FAULT, "漏水"), ("轴承", "伴随", "磨损")]
    assert "left out, as was chosen" in manager.open("import", project.imports.get().pk).text
    assert not project.ontology.entity_types.filter(name="零件").exists()


def test_an_empty_ontology_is_offered_the_files_labels(db):
    manager = Person(make_project("bare", "empty"), "owner", Role.MANAGER)
    page = upload(manager, {"a.jsonl": json_lines(record(LEAK, PUMP))})
    start(manager, **{r.name: r.chosen for _, rows in page.context["unknown"] for r in rows})
    assert facts(manager.project) == [("水泵", FAULT, "漏水")]


def test_any_table_gives_facts_by_two_chosen_columns(project, manager):
    table = "台账\n序号;设备;现象\n1;水泵;漏水\n2;轴承;\n".encode("gbk")
    page = upload(manager, {"台账.csv": table})
    assert (page.context["found"].columns, page.context["ready"]) == (
        ["序号", "设备", "现象"],
        False,
    )
    chosen = {"table": "pair", "head_column": "设备", "tail_column": "现象", "relation": FAULT}
    assert "Finish your choices" in start(manager, **chosen).text
    start(manager, **chosen, head_type=PART, tail_type=STATE, tags="一号船，泵")
    table = project.documents.get()
    assert (facts(project), table.evidence.get().line) == ([("水泵", FAULT, "漏水")], 3)
    assert sorted(table.tags.values_list("name", flat=True)) == ["一号船", "泵"]
    assert "漏水" in manager.open("document", table.pk).text


def test_in_a_folder_each_file_has_its_own_result(project, manager):
    standoff = f"T1\t{PART} 0 2\t水泵\nT2\t{STATE} 2 4\t漏水\nR1\t{FAULT} Arg1:T1 Arg2:T2\n"
    files = {"a.txt": LEAK.encode(), "old.doc": b"x", "a.ann": standoff.encode(), ".DS_Store": b"x"}
    upload(manager, files, paths="\n".join(f"资料/{name}" for name in files))
    start(manager)
    imported = project.imports.get()
    assert list(imported.files.order_by("id").values_list("name", "format", "state")) == [
        ("资料/a.txt", "brat", "done"),
        ("资料/old.doc", "", "failed"),
    ]
    assert (imported.name, len(facts(project))) == ("资料", 1)
    assert "save it as .docx" in manager.open("imports").text


def test_an_upload_past_the_limit_is_refused_at_once(project, manager, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MEGABYTES", 1)
    page = upload(manager, {"a.txt": b"a" * 2**20, "b.txt": b"b"})
    assert "larger than 1 MB" in page.text
    assert not Upload.objects.exists()
