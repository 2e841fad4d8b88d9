"""From a table of facts and raw text to the review queue."""

import csv
import io
import zipfile
from itertools import product

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from annotator.actions.base import RefusedError
from annotator.actions.exports import export
from annotator.actions.imports.files import ImportOptions, import_file
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.jobs.workers import report_for_work
from annotator.actions.training import predicting
from annotator.actions.training.new_facts import PASSAGES_A_BAG
from annotator.models import DistantRun, Job
from annotator.queries.distant import distant_set, latest_run
from annotator.queries.status import status
from annotator.tasks.distant import label_distantly, pack_for_opennre
from annotator.tasks.training import top_up, train_bag
from tests.cast import facts, load, make_project
from tests.texts import BEARING, FAULT, LEAK, PARTS, PUMP, STATES, fault, record

KNOWN = list(zip(PARTS, STATES, strict=False))


def load_table(project, *rows, name="known.csv"):
    lines = ["头实体,关系,尾实体", *(",".join(row) for row in rows)]
    return import_file(project, None, io.BytesIO("\n".join(lines).encode()), name, ImportOptions())


def load_facts(project, *pairs):
    return load_table(project, *((part, FAULT, state) for part, state in pairs))


def work(project):
    for job in project.jobs.filter(state=Job.State.QUEUED):
        tasks = {"distant": label_distantly, "download": pack_for_opennre, "train_bag": train_bag}
        tasks[job.kind](job.pk)
    assert {job.state for job in project.jobs.all()} == {Job.State.DONE}


def test_a_row_is_evidence_and_no_passage(project, manager):
    rows = [("水泵", FAULT, "漏水"), ("水泵", "导致", "漏水"), ("水泵", "NA", "磨损")]
    report = load_table(project, *rows, ("水 泵", FAULT, "漏水"))
    assert (report.facts, report.known_facts) == (1, 1)
    assert [line for line, _ in report.skipped] == [3, 4]
    assert facts(project) == [("水泵", FAULT, "漏水")]
    assert (status(project).passages, status(project).settled_triples) == (0, 0)
    assert "known.csv, line 2" in manager.open("graph").text

    load(project, record(LEAK, PUMP))
    content = b"".join(manager.open("export", "csv").streaming_content).decode("utf-8-sig")
    [row] = csv.DictReader(io.StringIO(content))
    assert (row["evidence"], row["file"], row["quote"]) == ("2", "reports.jsonl", LEAK)


def test_a_table_comes_in_once_and_leaves_with_the_facts_that_only_it_holds(project, manager):
    load(project, record(LEAK, PUMP))
    assert [load_facts(project, *KNOWN[:2]).facts for _ in range(2)] == [2, 0]
    manager.press("delete_document", project.documents.get(is_table=True).pk, work_seen=0)
    assert facts(project) == [("水泵", FAULT, "漏水")]


@pytest.mark.parametrize("split", ["validation", "test"])
def test_no_reserved_passage_and_no_fact_known_only_from_one_is_labelled_with(project, split):
    secret = "这一句只用来评分，它说油管断裂，也说阀门卡滞。"
    load_facts(project, ("阀门", "卡滞"))
    load(
        project,
        record(secret, fault(secret, "油管", "断裂"), fault(secret, "阀门", "卡滞")),
        split=split,
    )
    load(project, record(LEAK, PUMP), "油管断裂后水泵漏水。", f"又见：。{secret}")
    load_facts(project, ("油管", "断裂"), ("轴承", "磨损"))

    labelled = distant_set(project)

    assert sorted(labelled.candidates.texts) == sorted([LEAK, "油管断裂后水泵漏水。"])
    assert {name for name, _ in labelled.matcher.entities} == {
        "水泵",
        "漏水",
        "轴承",
        "磨损",
        "阀门",
        "卡滞",
    }


@pytest.mark.parametrize("option", [{"split": "test"}, {"annotator": "manager"}])
def test_a_table_is_refused_as_test_data_or_as_an_annotation(project, manager, option):
    table = io.BytesIO(f"head,relation,tail\n水泵,{FAULT},漏水".encode())
    with pytest.raises(RefusedError, match="is trained on"):
        import_file(project, None, table, "known.csv", ImportOptions(**option))
    assert facts(project) == []


def test_an_empty_project_downloads_an_empty_set(db):
    packed = b"".join(export(make_project("bare", "empty"), None, "distant"))
    assert zipfile.ZipFile(io.BytesIO(packed)).read("train.txt") == b""


def test_the_page_shows_the_labels_and_a_name_is_excluded_and_let_in_again(
    project, manager, django_capture_on_commit_callbacks
):
    assert "It needs text" in manager.open("distant").text
    load(project, record(LEAK, PUMP, BEARING), "<b>水泵漏水", "轴承磨损")
    manager.press("distant")
    work(project)
    page = manager.open("distant")
    assert page.context["summary"].instances == 8
    assert "&lt;b&gt;<mark>水泵</mark>" in page.text
    first_memory = latest_run(project).memory.name

    assert manager.send("exclude_name", name="水泵").url == manager.url("distant")
    assert "Look for 水泵 again" in manager.open("distant").text
    with django_capture_on_commit_callbacks(execute=True):
        work(project)
    page = manager.open("distant")
    assert page.context["summary"].instances == 7  # what people marked stays
    assert "Passages read: 2 of 3" in page.text
    assert not default_storage.exists(first_memory)
    assert "has to be prepared" in manager.open("export", "distant").text
    manager.press("prepare_download")
    work(project)
    archive = zipfile.ZipFile(io.BytesIO(b"".join(manager.open("export", "distant"))))
    assert archive.read("train.txt").count(b"\n") + archive.read("val.txt").count(b"\n") == 7

    manager.send("include_name", project.excluded_names.get().pk)
    with latest_run(project).memory.open("wb") as damaged:
        damaged.write(bytes(100))
    work(project)
    assert DistantRun.objects.get().summary.instances == 8
    load(project, "水泵又漏水")
    assert "have changed" in manager.open("distant").text
    assert "has to be prepared" in manager.open("export", "distant").text


def test_a_table_and_raw_text_are_enough_to_start_reviewing(
    project, manager, reviewer, monkeypatch
):
    load_facts(project, *KNOWN)
    assert "nothing to learn" in manager.press("retrain").text
    stated = [f"第{n}次：{part}出现{state}。" for n in range(3) for part, state in KNOWN]
    idle = [f"{p}正常，另查{s}。" for p, s in product(PARTS[:6], STATES) if (p, s) not in KNOWN]
    new = [f"第{n}次：水泵出现磨损。" for n in range(PASSAGES_A_BAG + 3)]
    load(project, *stated, *idle[1:])
    manager.press("retrain")
    work(project)
    load(project, *new)
    call_command("predict", project.slug, stderr=io.StringIO(), stdout=io.StringIO())

    assert [version.kind for version in project.versions.all()] == ["bag"]
    assert project.proposals.filter(passage__text__in=new).count() == PASSAGES_A_BAG
    assert not project.proposals.filter(passage__text__in=stated).exists()
    assert project.versions.get().losses[0] > project.versions.get().losses[-1]

    queue = project.proposals.order_by("passage", "claim").values_list("passage", "claim")
    at_once = list(queue.all())
    monkeypatch.setitem(predicting.PASSAGES_A_CHUNK, "bag", 3)
    report_for_work("helper", "models")
    top_up(enqueue(project, None, Job.Kind.PREDICT, {"everything": True}).pk)
    assert (list(queue.all()), project.jobs.latest("id").state) == (at_once, "done")

    project.proposals.exclude(passage__text__in=new).delete()
    page = reviewer.open("review_facts")
    assert len(page.context["others"]) == PASSAGES_A_BAG - 1
    passage = page.context["lead"]["passage"]
    page = reviewer.judge(passage, fault(passage.text, "水泵", "磨损"), "reject")
    assert passage not in [other["passage"] for other in page.context["others"]]
    passage = page.context["lead"]["passage"]
    reviewer.judge(passage, fault(passage.text, "水泵", "磨损"), "accept")
    assert ("水泵", FAULT, "磨损") in facts(project)
