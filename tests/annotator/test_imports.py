import io

import pytest
from django.contrib.auth.models import User

from annotator.actions.base import RefusedError
from annotator.actions.imports.files import ImportOptions, import_file
from annotator.queries.distant import distant_set
from annotator.queries.status import status
from annotator.queries.training import snapshot
from extraction.types import Triple
from tests.cast import facts, load, make_project
from tests.texts import (
    BEARING,
    FAULT,
    LEAK,
    PART,
    PUMP,
    fault,
    json_lines,
    mention,
    record,
    reports,
    spo,
)

LONG = "甲" * 190 + "水泵坏了。它在漏水。" + "乙" * 190 + "。"
ACROSS = fault(LONG, "水泵", "漏水")


def splits(project):
    return {s: project.passages.filter(split=s).count() for s in ("train", "validation", "test")}


def test_no_list_is_unlabelled_and_an_empty_list_is_no_triples(project):
    load(project, "甲。", record("乙。"), record("丙。", complete=False))
    found = project.passages.order_by("id").values_list("state", "complete")
    assert list(found) == [("open", False), ("settled", True), ("open", False)]


def test_types_follow_from_a_relation_with_one_pair(project):
    bare = {"h": {"pos": [0, 2]}, "t": {"name": "漏水", "pos": [2, 4]}, "relation": FAULT}
    load(project, {"text": LEAK, "spo_list": [bare]})
    assert project.passages.get().answer_labels(project).triples == {PUMP}


def test_types_are_found_by_label_in_any_case(project):
    spelled = Triple(PUMP.head._replace(type="PART"), FAULT, PUMP.tail._replace(type="fault state"))
    load(project, record(LEAK, spelled))
    assert project.passages.get().answer_labels(project).triples == {PUMP}


def test_a_bad_item_is_reported_and_its_passage_is_not_complete(project):
    report = load(project, "甲。", record(LEAK, PUMP, BEARING._replace(relation="位于")))
    assert report.skipped == [(2, "轴承 → 位于 → 磨损: The ontology has no relation “位于”.")]
    passage = project.passages.get(text=LEAK)
    assert (passage.state, passage.complete, len(facts(project))) == ("settled", False, 1)


def test_importing_again_with_a_wider_ontology_completes_the_labels(project):
    line = record(LEAK, PUMP, BEARING._replace(relation="位于"))
    load(project, line)
    assert load(project, line, extend_ontology=True).skipped == []
    assert (project.passages.get().complete, len(facts(project))) == (True, 2)


def test_a_passage_that_lost_every_triple_stays_open_for_labelling(project):
    load(project, record(LEAK, PUMP._replace(relation="位于")))
    assert project.passages.get().state == "open"


def test_an_empty_ontology_grows_from_a_file_but_takes_no_unsafe_name(db):
    project = make_project("bare", "empty")
    report = load(
        project, record(LEAK, PUMP, BEARING._replace(relation="a`b")), extend_ontology=True
    )
    assert dict(project.catalogue.schema.pairs) == {FAULT: {(PUMP.head.type, PUMP.tail.type)}}
    assert [term.key for term in project.catalogue.types] == ["a", "b"]
    assert len(report.skipped) == 1


def test_importing_twice_adds_nothing(project, first):
    lines = [*reports()[:9], "甲。", record(LONG, ACROSS), record(LEAK, PUMP, annotator="first")]
    load(project, *lines)
    before = status(project)
    report = load(project, *lines, name="copy.jsonl")
    assert (report.passages, report.triples, report.skipped) == (0, 0, [])
    assert (status(project), project.documents.count()) == (before, 1)


def test_labels_attach_to_a_text_that_is_already_there(project):
    load(project, record(LEAK, PUMP), text_only=True)
    assert facts(project) == []
    load(project, record(LEAK, PUMP))
    assert (project.passages.get().state, len(facts(project))) == ("settled", 1)


def test_an_import_never_replaces_a_complete_answer(project):
    load(project, record(LEAK, PUMP))
    [(_, reason)] = load(project, record(LEAK, BEARING)).skipped
    assert "already has different labels" in reason
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_no_cut_goes_through_an_imported_triple(project):
    assert load(project, record(LONG, ACROSS)).skipped == []
    assert "".join(project.passages.order_by("offset").values_list("text", flat=True)) == LONG
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_a_triple_across_an_earlier_cut_is_reported(project):
    text = "甲" * 195 + "水泵坏了。漏水" + "乙" * 195 + "。"
    load(project, text)
    skipped = load(project, record(text, fault(text, "水泵", "漏水"))).skipped
    assert skipped[0] == (1, "水泵 → 部件故障 → 漏水: It reaches from one passage into another.")
    assert [reason[:2] for _, reason in skipped[1:]] == ["水泵", "漏水"]
    assert not project.passages.filter(complete=True).exists()


def test_a_quarter_of_new_text_is_reserved_up_to_a_limit(project):
    load(project, *(f"第{n}号报告。" for n in range(800)), split=None)
    assert 560 < splits(project)["train"] < 640
    load(project, *(f"第{n}号记录。" for n in range(4000)), split=None)
    assert all(160 < splits(project)[split] <= 200 for split in ("validation", "test"))


def test_a_labelled_import_gives_a_tenth_to_validation(project):
    load(project, *reports()[:100], split=None)
    assert splits(project) == {"train": 90, "validation": 10, "test": 0}
    assert status(project).settled_triples == 100


def test_evaluation_text_and_its_facts_stay_out_of_training(project):
    secret = "甲" * 194 + "阀门卡滞了。"
    triple = fault(secret, "阀门", "卡滞")
    load(project, record(secret, triple), split="test")
    load(project, record(secret + "乙" * 199 + "。", triple), record(LEAK, PUMP))
    data = snapshot(project, "bag")
    assert secret not in [example.text for example in data.labelled + data.unlabelled]
    assert [name for name, _ in distant_set(project).matcher.entities] == ["水泵", "漏水"]
    assert len(facts(project)) == 2


def test_scored_triples_are_proposals_and_never_facts(project):
    load(project, {"text": LEAK, "spo_list": [spo(LEAK, PUMP, score=0.7)]}, split=None)
    assert (status(project).proposals_pending, facts(project)) == (1, [])


def test_na_is_a_rejection_and_never_an_edge(project):
    load(project, record(LEAK, PUMP._replace(relation="NA"), complete=False), extend_ontology=True)
    [example] = snapshot(project, "joint").labelled
    assert (example.rejected, facts(project)) == ({PUMP}, [])


def test_a_symmetric_relation_is_one_fact_either_way(db):
    project = make_project("network", "supplier-network")
    for text in ("甲厂与乙厂合作。", "乙厂与甲厂合作。"):
        ends = (mention(text, name, "Organization") for name in (text[3:5], text[:2]))
        load(project, record(text, Triple(next(ends), "Cooperates_with", next(ends))))
    assert project.facts.get().evidence.count() == 2


def test_files_of_two_annotators_settle_or_are_disputed(project, first, second):
    other = "阀门卡滞。"
    agreed = record(other, fault(other, "阀门", "卡滞"))
    load(project, record(LEAK, PUMP), agreed, annotator="first")
    load(project, record(LEAK, BEARING), agreed, annotator="second")
    assert dict(project.passages.values_list("text", "state")) == {
        LEAK: "disputed",
        other: "settled",
    }
    with pytest.raises(RefusedError, match="not a member"):
        load(project, agreed, annotator="frist")


def test_a_name_in_a_file_gets_no_way_in(project, outsider):
    load(
        project, record(LEAK, PUMP, annotator="outsider"), record(LEAK, PUMP, annotator="newcomer")
    )
    assert outsider.open("dashboard").status_code == 404
    assert not User.objects.get(username="newcomer").has_usable_password()
    assert project.passages.get().state == "settled"


def test_mentions_outside_triples_are_kept(project):
    entities = [{"name": "轴承", "type": PART, "pos": [5, 7]}]
    load(project, record(LEAK, PUMP, entities=entities))
    assert BEARING.head in project.passages.get().answer_labels(project).mentions


def test_a_text_that_was_cut_differently_does_not_leak_into_training(project):
    secret, boilerplate = (
        "经过三次反复拆解检查之后终于发现阀门卡滞了。",
        "以上内容仅供内部参考，未经许可不得对外传播。",
    )
    load(project, "前文。" + secret, "报告。" + boilerplate, split="test")
    load(project, record(secret, fault(secret, "阀门", "卡滞")))
    load(project, *(record(f"{LEAK}{n}。{boilerplate}", PUMP) for n in range(5)))
    assert [example.labels.triples for example in snapshot(project, "joint").labelled] == [
        {PUMP}
    ] * 5


def test_a_reserved_passage_never_moves_to_training(project):
    load(project, LEAK)
    assert load(project, LEAK, split="test").moved == 1
    [(_, reason)] = load(project, record(LEAK, PUMP), split="train").skipped
    assert "stays so" in reason
    assert project.passages.get(split="test").complete


def test_partial_labels_do_not_settle_a_dispute(project, first, second):
    load(project, record(LEAK, PUMP, annotator="first"), record(LEAK, annotator="second"))
    assert len(load(project, record(LEAK, BEARING, complete=False)).skipped) == 1
    assert project.passages.get().state == "disputed"


def test_entities_alone_leave_a_passage_to_be_labelled(project):
    report = load(project, {"text": LEAK, "entities": [{"type": PART, "pos": [0, 2]}]})
    assert (project.passages.get().state, len(report.skipped)) == ("open", 1)


def test_an_edited_text_file_brings_only_what_changed(project):
    lines = [f"第{n}条 {'甲' * 190}。\n" for n in range(450)]
    for version in (lines, lines, [*lines[:9], lines[9].replace("甲", "改"), *lines[10:]]):
        import_file(
            project, None, io.BytesIO("".join(version).encode()), "law.txt", ImportOptions()
        )
    assert project.passages.count() == 451
    assert project.passages.latest("id").line == 10
    assert project.passages.get(text=lines[420]).line == 421


def test_an_interrupted_import_is_logged_and_can_be_finished(project):
    def stop_halfway(stage, done):
        if project.passages.exists():
            raise KeyboardInterrupt

    content = json_lines(*({"text": f"第{n}号。"} for n in range(500)))
    with pytest.raises(KeyboardInterrupt):
        import_file(project, None, io.BytesIO(content), "a.jsonl", ImportOptions(), stop_halfway)
    assert (
        project.changes.get(action="import").detail["passages"] == project.passages.count() == 400
    )
    import_file(project, None, io.BytesIO(content), "a.jsonl", ImportOptions())
    assert project.documents.get().passages.count() == 500
