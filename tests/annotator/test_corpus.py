"""The corpus page, deleting a document, and undoing an import."""

import re

import pytest
from celery import current_app

from annotator.actions import removal
from annotator.actions.corpus import direct_document
from annotator.actions.imports import undoing
from annotator.models import Annotation, Job, Passage, Proposal, Verdict
from annotator.queries.graph.choice import Choice
from annotator.queries.status import status
from annotator.tasks.imports import remove
from tests.cast import bring, facts, load
from tests.texts import BEARING, FAULT, LEAK, MEASURE, PART, PUMP, record, reports, spo


def texts(page):
    return [passage.text for passage, *_ in page.context["rows"]]


def names(page):
    return [document.name for document, *_ in page.context["rows"]]


def everything(project):
    columns = ("text", "state", "split", "answer", "complete", "answer_origin", "free_seats")
    return (
        status(project),
        facts(project),
        list(project.documents.order_by("id").values_list("name")),
        list(Passage.objects.order_by("id").values_list(*columns)),
        list(Annotation.objects.order_by("id").values_list("annotator", "labels", "complete")),
        list(Verdict.objects.order_by("id").values_list("passage", "head_start")),
        list(Proposal.objects.order_by("id").values_list("passage", "score", "verdict")),
    )


def test_search_and_filters_narrow_passages_and_documents(project, manager):
    load(project, record(LEAK, PUMP), "100% 的 Pump 漏水。", name="甲船.jsonl", tags=["一号"])
    load(project, "阀门卡滞。", name="乙船.jsonl", split="test")
    for query, passages, documents in [
        ({"text": "漏水 pump"}, ["100% 的 Pump 漏水。"], ["甲船.jsonl"]),
        ({"text": "%"}, ["100% 的 Pump 漏水。"], ["甲船.jsonl"]),
        ({"text": "乙船"}, [], ["乙船.jsonl"]),
        ({"state": "open", "split": "test"}, ["阀门卡滞。"], ["乙船.jsonl"]),
        ({"type": PART, "relation": FAULT, "tag": "一号"}, [LEAK], ["甲船.jsonl"]),
        ({"type": MEASURE}, [], []),
        ({"text": "乙船", "state": "settled"}, [], []),
    ]:
        assert texts(manager.open("passages", **query)) == passages
        assert names(manager.open("documents", **query)) == documents


def test_only_a_settled_passage_shows_or_is_found_by_labels(project, manager, first, reviewer):
    load(project, record(LEAK, PUMP, annotator="first"))
    load(project, {"text": "水泵漏水", "spo_list": [spo(LEAK, PUMP, score=0.9)]})
    reviewer.judge(project.passages.latest("id"), PUMP, "accept")
    load(project, record(LEAK + "完", BEARING))
    assert len(facts(project)) == 2
    shown = [text.triples for *_, text in manager.open("passages").context["rows"]]
    assert [[triple[0] for triple in triples] for triples in shown] == [[], [], ["轴承"]]
    assert texts(manager.open("passages", type=PART)) == [LEAK + "完"]


def test_the_pages_take_no_more_queries_for_more_rows(
    project, manager, django_assert_max_num_queries
):
    for number in range(20):
        load(project, *reports()[number * 3 :][:3], name=f"{number}.jsonl", tags=[str(number)])
    for view in ("documents", "passages", "imports"):
        with django_assert_max_num_queries(14):
            manager.open(view)


def test_tags_are_edited_on_the_documents_page(project, manager):
    load(project, LEAK, tags=["旧"])
    document = project.documents.get()
    manager.press("document", document.pk, tags="甲船、 主机 ,甲船")
    assert sorted(document.tags.values_list("name", flat=True)) == ["主机", "甲船"]
    assert "at most 20 tags" in manager.press("document", document.pk, tags="长" * 101).text


def test_deleting_says_what_goes_and_never_takes_work_unseen(project, manager, first, second):
    load(project, record(LEAK, PUMP, BEARING), "水泵漏水了", name="a.jsonl")
    load(project, record("水泵漏水", PUMP), name="b.jsonl")
    document = project.documents.get(name="a.jsonl")
    first.label(PUMP)
    lost = manager.open("delete_document", document.pk).context["lost"]
    assert (lost.rows, lost.settled, lost.annotations, lost.facts) == (2, 1, {"first": 1}, 1)
    assert (
        "Tick the box"
        in manager.press("delete_document", document.pk, work_seen=lost.last_work).text
    )
    second.label(PUMP)
    stale = manager.press("delete_document", document.pk, work_seen=lost.last_work, with_work="on")
    assert ("meanwhile" in stale.text, project.passages.count()) == (True, 3)
    seen = manager.open("delete_document", document.pk).context["lost"].last_work
    manager.press("delete_document", document.pk, work_seen=seen, with_work="on")
    assert (project.documents.get().name, facts(project)) == ("b.jsonl", [("水泵", FAULT, "漏水")])
    assert project.changes.filter(action="annotate").count() == 2


def test_undoing_puts_back_everything_that_an_import_changed(project, manager, first, second):
    scored = {"spo_list": [spo(LEAK, PUMP, score=0.5)]}
    load(
        project,
        LEAK + "1",
        record(LEAK + "2", PUMP, complete=False),
        record(LEAK + "3", PUMP, annotator="first", complete=False),
        LEAK + "6",
        {"text": LEAK + "4", **scored},
        {"text": LEAK + "5", **scored},
    )
    before = everything(project)
    imported = load(
        project,
        record(LEAK + "1", BEARING, split="test"),
        record(LEAK + "2", BEARING, complete=False),
        record(LEAK + "3", BEARING, annotator="first", complete=False),
        record(LEAK + "6", PUMP),
        {"text": LEAK + "4", "rejected": [spo(LEAK, PUMP)]},
        record(LEAK + "5"),
        *reports()[:5],
        name="more.jsonl",
        split=None,
    ).imported
    assert all(then != now for then, now in zip(before, everything(project), strict=True))
    assert "came later" in manager.press("undo_import", project.imports.earliest("id").pk).text
    manager.press("undo_import", imported.pk)
    assert everything(project) == before
    assert "has been undone" in manager.open("import", imported.pk).context["obstacle"]


def test_an_undo_leaves_the_evidence_that_was_there_before_as_it_is(project, manager):
    load(project, record(LEAK, PUMP, complete=False))
    evidence = project.passages.get().evidence.values_list("pk", flat=True)
    before = list(evidence.all())
    manager.press("undo_import", load(project, record(LEAK, BEARING, complete=False)).imported.pk)
    assert list(evidence.all()) == before


def test_an_undo_never_takes_text_that_a_later_file_shares(project, manager):
    lines = [f"第{n}条 {'甲' * 190}。\n" for n in range(4)]
    earlier = bring(project, "v1.txt", "".join(lines[:3]).encode())
    later = bring(project, "v2.txt", "".join(lines).encode(), tags=["新"])
    assert (later.known_texts, later.passages) == (2, 2)
    assert "v2.txt came later" in manager.press("undo_import", earlier.imported.pk).text
    for report in (later, earlier):
        manager.press("undo_import", report.imported.pk)
    assert (project.passages.count(), project.documents.count()) == (0, 0)


def test_shared_text_has_both_documents_tags_and_outlives_the_first(project, manager, first):
    load(project, record(LEAK, PUMP), record("轴承漏水", PUMP), "阀门卡滞", name="a.jsonl")
    first.label()
    load(project, "", {"ID": "b2", "text": "阀门卡滞"}, LEAK, name="b.jsonl", tags=["乙船"])
    earlier, later = project.documents.order_by("id")
    pump = [("水泵", FAULT, "漏水")]
    assert texts(manager.open("passages", tag="乙船")) == [LEAK, "阀门卡滞"]
    assert texts(manager.open("document", later.pk)) == [LEAK, "阀门卡滞"]
    assert [f.head.name for f in Choice(tags=("乙船",)).facts(project)] == ["水泵"]

    asked = manager.open("delete_document", earlier.pk)
    lost = asked.context["lost"]
    assert (lost.rows, lost.facts, lost.last_work, lost.shared_with) == (1, 1, 0, ["b.jsonl"])
    manager.press("delete_document", earlier.pk, work_seen=0)
    kept = later.passages.order_by("line").values_list("text", "record_id", "line")
    assert list(kept) == [("阀门卡滞", "b2", 2), (LEAK, "", 3)]
    assert (facts(project), later.evidence.get().line, project.annotations.count()) == (pump, 3, 1)
    assert (project.documents.get(), later.copies.count()) == (later, 0)


def test_a_shared_passage_goes_first_while_any_of_its_documents_does(project, manager):
    for name in "ab":
        load(project, LEAK, name, name=f"{name}.jsonl")
    for name, first, expected in [("b", 1, 2), ("a", 1, 3), ("a", 0, 2), ("a", 1, 3), ("b", 0, 2)]:
        document = project.documents.get(name=f"{name}.jsonl")
        direct_document(project, manager.user, document, first=bool(first), people=[])
        assert project.passages.filter(deferred=False).count() == expected


def test_a_text_comes_back_whole_after_part_of_it_was_handed_over(project, manager):
    parts = [f"第{n}段{'甲' * 195}。" for n in range(3)]
    load(project, "".join(parts), name="a.jsonl")
    load(project, parts[1], name="b.jsonl")
    manager.press("delete_document", project.documents.get(name="a.jsonl").pk, work_seen=0)
    assert [passage.text for passage in project.passages.all()] == [parts[1]]
    assert load(project, parts[1], name="b.jsonl").passages == 0
    assert load(project, "".join(parts), name="a.jsonl").passages == 3


def test_an_undo_puts_no_annotation_that_was_on_show_back_into_blind_labelling(project, manager):
    load(project, record(LEAK, PUMP, annotator="li"))
    wrong = load(project, record(LEAK, BEARING, annotator="wu")).imported
    manager.press("undo_import", wrong.pk)
    assert (project.annotations.count(), manager.claim()) == (1, None)
    load(project, record(LEAK, PUMP, annotator="wu"))
    assert project.passages.get().state == "settled"


def test_undoing_a_second_persons_file_leaves_the_first_ones_work_as_it_was(project, manager):
    load(project, record(LEAK, PUMP, annotator="li"), record(LEAK + "二", PUMP, annotator="li"))
    before = list(project.annotations.order_by("id").values())
    later = load(project, record(LEAK, PUMP, annotator="wu"), name="wu.jsonl", tags=["吴"]).imported
    assert len(facts(project)) == 1
    manager.press("undo_import", later.pk)
    assert list(project.annotations.order_by("id").values()) == before
    assert (facts(project), project.documents.count()) == ([], 1)


def test_an_import_that_someone_has_in_hand_or_has_worked_on_stays(project, manager, first):
    imported = load(project, LEAK).imported
    manager.claim()
    assert manager.open("import", imported.pk).context["obstacle"] == ""
    claim = first.claim()
    assert "first is labelling" in manager.press("undo_import", imported.pk).text
    first.submit(claim, PUMP)
    assert "People have worked" in manager.press("undo_import", imported.pk).text
    assert project.passages.count() == 1


def test_undoing_a_second_run_of_a_table_leaves_the_first(project, manager):
    table = f"head,relation,tail\n水泵,{FAULT},漏水\n轴承,位于,水泵\n".encode()
    bring(project, "a.csv", table)
    again = bring(project, "a.csv", table, extend_ontology=True)
    assert (again.facts, again.known_facts) == (1, 1)
    manager.press("undo_import", again.imported.pk)
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_undoing_a_table_of_aliases_parts_the_entities_again(project, manager):
    load(project, record(LEAK, PUMP), record("泵浦漏水", PUMP))
    before = everything(project)
    report = bring(project, "a.csv", f"name,type,alias\n水泵,{PART},泵浦".encode())
    assert "泵浦" in manager.open("document", project.documents.latest("id").pk).text
    manager.press("undo_import", report.imported.pk)
    assert (everything(project), project.entities.filter(listed=True).count()) == (before, 0)


@pytest.mark.parametrize("view", ["undo_import", "delete_document"])
def test_a_large_removal_is_a_job(project, manager, monkeypatch, view):
    monkeypatch.setattr(current_app, "send_task", lambda *_, **__: None)
    for module in (removal, undoing):
        monkeypatch.setattr(module, "MOST_AT_ONCE", 10)
    imported = load(project, *reports()).imported
    manager.press(
        view, (imported if view == "undo_import" else project.documents.get()).pk, work_seen=0
    )
    assert project.passages.count() == 144
    remove(Job.objects.get().pk)
    assert (Job.objects.get().state, project.documents.count(), facts(project)) == ("done", 0, [])


def test_shared_text_survives_a_deletion_that_is_stopped_or_overtaken(
    project, manager, monkeypatch
):
    for name in "ab":
        load(project, LEAK, name, name=f"{name}.jsonl")
    earlier, later = project.documents.order_by("id")

    def cancelled(stage, done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        removal.carry_out_deletion(project, None, later, 0, cancelled)
    assert later.copies.count() == 1

    monkeypatch.setattr(removal, "MOST_AT_ONCE", 0)
    job = removal.delete_document(project, None, earlier)
    assert "is being removed" in manager.press("delete_document", later.pk, work_seen=0).text
    remove(job.pk)
    assert [passage.text for passage in later.passages.all()] == [LEAK]


def test_a_deletion_takes_no_more_text_than_its_page_showed(project, manager):
    for name in "ab":
        load(project, LEAK, name, name=f"{name}.jsonl")
    earlier, later = project.documents.order_by("id")
    shown = re.findall(
        r'name="rows_seen" value="(\d+)"', manager.open("delete_document", earlier.pk).text
    )
    manager.press("delete_document", later.pk, work_seen=0, rows_seen=1)
    refused = manager.press("delete_document", earlier.pk, work_seen=0, rows_seen=shown)
    assert ("More would go" in refused.text, project.passages.count()) == (True, 2)
