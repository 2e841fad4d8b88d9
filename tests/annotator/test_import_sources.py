"""Other tools' labels, tables of names, and the command."""

import io

import pytest
from django.core.management import CommandError, call_command

from annotator.actions.base import RefusedError
from annotator.actions.graph.facts import recount
from annotator.actions.imports import survey
from annotator.actions.imports.drafts import Draft
from annotator.queries.status import status
from extraction.types import Triple
from tests.cast import bring, facts, load, make_project
from tests.documents import PUMP_RESULTS, PUMP_STANDOFF, label_studio, pdf, zipped
from tests.texts import BEARING, FAULT, LEAK, PART, PUMP, STATE, json_lines, record, reports, spo


def states(project):
    return list(project.passages.order_by("id").values_list("state", "complete"))


def test_one_person_in_label_studio_settles_and_several_are_kept_apart(project):
    bring(project, "a.json", label_studio(LEAK, PUMP_RESULTS))
    assert (states(project), project.members.count()) == ([("settled", True)], 0)
    several = label_studio("水泵漏水", PUMP_RESULTS, PUMP_RESULTS[:2])
    bring(project, "b.json", several)
    assert states(project)[1] == ("disputed", False)
    assert not any(member.user.has_usable_password() for member in project.members.all())
    with pytest.raises(RefusedError, match="several people"):
        bring(project, "b.json", several, annotator="label-studio-1")


def test_a_file_that_never_asked_for_relations_does_not_say_there_are_none(project):
    report = bring(project, "a.json", label_studio(LEAK, PUMP_RESULTS[:2]))
    assert (states(project), report.left_out) == ([("open", False)], 2)


def test_only_the_passage_that_lost_an_item_is_incomplete(project):
    text = LEAK + "甲" * 200 + "。\n" + LEAK + "乙" * 200 + "。"
    more = f"T3\t{PART} 212 214\t水泵\nT4\t{STATE} 214 216\t漏水\nR2\t位于 Arg1:T3 Arg2:T4\n"
    report = bring(project, "a.zip", zipped({"a.txt": text, "a.ann": PUMP_STANDOFF + more}))
    assert states(project) == [("settled", True), ("open", False)]
    assert [line for line, _ in report.skipped] == [4, 5, 6]
    assert project.passages.latest("id").line == 2


def test_doccanos_zip_has_a_file_a_person_and_an_untouched_text_is_nobodys(project):
    entities = [
        {"id": n, "label": m.type, "start_offset": m.start, "end_offset": m.end}
        for n, m in enumerate((PUMP.head, PUMP.tail))
    ]
    done = {"entities": entities, "relations": [{"from_id": 0, "to_id": 1, "type": FAULT}]}
    lines = json_lines({"id": 1, "text": LEAK, **done}, {"id": 2, "text": "甲", "relations": []})
    bring(project, "a.zip", zipped({"li.jsonl": lines, "wu.jsonl": lines}))
    assert states(project) == [("settled", True), ("open", False)]
    assert sorted(project.annotations.values_list("annotator__username", flat=True)) == ["li", "wu"]


def test_opennres_lines_of_one_text_belong_together_wherever_they_stand(project, monkeypatch):
    monkeypatch.setattr(survey, "_MOST_KEPT", 0)
    text = LEAK + "甲" * 190 + "阀门坏了。它已卡滞。" + "乙" * 200
    across = Triple(PUMP.head.shifted(200), FAULT, PUMP.tail.shifted(205))
    first, second, last = ({"text": text, **spo(text, t)} for t in (PUMP, BEARING, across))
    report = load(project, first, second, first, *(f"第{n}号" for n in range(400)), last)
    assert (report.triples, report.known_triples, report.skipped) == (3, 1, [])
    assert states(project)[0] == ("settled", False)
    assert ("阀门", FAULT, "卡滞") in facts(project)


@pytest.mark.parametrize("name", ["其他/无", "no_relation", "N/A"])
def test_a_data_sets_negative_class_never_becomes_a_relation(project, name):
    report = load(
        project, record(LEAK, PUMP, BEARING._replace(relation=name)), extend_ontology=True
    )
    assert (report.denials, report.skipped, states(project)) == (1, [], [("settled", True)])
    assert (len(facts(project)), project.catalogue.relations.find(name)) == (1, None)


def test_triples_without_types_can_fill_an_empty_ontology(db):
    project = make_project("bare", "empty")
    untyped = Triple(PUMP.head._replace(type=""), FAULT, PUMP.tail._replace(type=""))
    assert load(project, record(LEAK, untyped), extend_ontology=True).skipped == []
    assert dict(project.catalogue.schema.pairs) == {FAULT: {("实体", "实体")}}


@pytest.mark.parametrize("annotators", [1, 2, 3])
def test_labels_in_bulk_give_what_labels_attached_one_by_one_give(db, annotators, monkeypatch):
    lines = [
        *reports()[:3],
        *(record(LEAK + "同", PUMP, BEARING, annotator=name) for name in "ab"),
        record(LEAK + "独", PUMP, annotator="a", complete=False),
        record(LEAK + "史", PUMP),
        record(LEAK + "史", BEARING, annotator="b"),
    ]
    if annotators > 1:
        lines += [record(LEAK, PUMP, annotator="a"), record(LEAK, annotator="b")]
    stored = []
    for slug in ("new", "untouched", "begun", "one-by-one"):
        project = make_project(slug, annotators=annotators)
        if slug != "new":
            load(project, *lines, text_only=True)
        earlier = load(project, *lines[:4], *lines[8:9]).triples if slug == "begun" else 0
        with monkeypatch.context() as patch:
            if slug == "one-by-one":
                patch.setattr(Draft, "take", lambda *_: None)
            report = load(project, *lines)
        columns = ("state", "complete", "answer_origin", "free_seats", "last_seated")
        passages = list(project.passages.order_by("id").values_list(*columns))
        stored.append((passages, status(project), facts(project), earlier + report.triples))
    assert stored[0] == stored[1] == stored[2] == stored[3]


def test_a_second_persons_file_and_a_repeated_one_go_in_bulk(
    project, django_assert_max_num_queries
):
    for name in "abb":
        with django_assert_max_num_queries(90):
            load(project, *(record(f"{LEAK}{n}", PUMP, annotator=name) for n in range(50)))
    assert (set(states(project)), project.annotations.count()) == ({("settled", True)}, 100)


def test_facts_that_recur_in_bulk_are_counted_as_a_recount_would(project):
    bring(project, "a.csv", f"head,relation,tail\n水泵,{FAULT},漏水".encode())
    twice = Triple(PUMP.head.shifted(10), FAULT, PUMP.tail.shifted(10))
    for batch in "甲乙":
        load(project, *(record(f"{LEAK * 2}{batch}{n}", PUMP, twice) for n in range(2)))
    counted = project.facts.values_list("sources", "first_evidence").get()
    recount(project, [project.facts.get().pk])
    assert counted == project.facts.values_list("sources", "first_evidence").get()
    assert counted[0] == 5


def test_a_passage_knows_its_page(project, manager):
    bring(
        project,
        "手册.pdf",
        pdf(*([(700 - 20 * n, f"{name * 30}。") for n in range(6)] for name in "甲乙")),
    )
    assert [passage.page for passage in project.passages.order_by("id")] == [1, 2]
    assert "手册.pdf, page 2" in manager.open("passages").text


def test_a_table_of_aliases_joins_entities_and_comes_in_once(project):
    load(project, record(LEAK, PUMP), record("泵浦漏水", PUMP))
    table = (
        f"名称,类型,别名\n水泵,{PART},泵浦；P1\n阀门,{PART},P1\n齿轮,{PART},\n油,液体,\n".encode()
    )
    report = bring(project, "名称.csv", table)
    assert (report.names, report.aliases, facts(project)) == (3, 2, [("水泵", FAULT, "漏水")])
    assert [line for line, _ in report.skipped] == [3, 5]
    again = bring(project, "副本.csv", table)
    assert (again.names, again.aliases, project.documents.filter(is_table=True).count()) == (
        0,
        0,
        1,
    )


def test_the_command_takes_every_choice_and_goes_on_past_a_bad_file(project, tmp_path):
    renamed = PUMP._replace(head=PUMP.head._replace(type="零件"), relation="坏了")
    for name in ("li", "wu"):
        (tmp_path / f"{name}.jsonl").write_bytes(
            json_lines(record(LEAK, renamed, BEARING.reversed()))
        )
    (tmp_path / "old.doc").write_bytes(b"x")
    printed, report = io.StringIO(), tmp_path / "left.csv"
    flags = [
        "--map-type",
        f"零件={PART}",
        "--add-relation",
        "坏了",
        "--tag",
        "甲船",
        "--annotator-per-file",
    ]
    with pytest.raises(CommandError, match=r"old\.doc: .*\.docx"):
        call_command("import_data", "faults", tmp_path, *flags, "--report", report, stdout=printed)
    assert facts(project) == [("水泵", "坏了", "漏水")]
    assert (project.documents.get().tags.get().name, printed.getvalue().count("left out: 1")) == (
        "甲船",
        2,
    )
    assert len(report.read_text("utf-8").splitlines()) == 4
    with pytest.raises(CommandError, match="no entity type “另件”"):
        call_command("import_data", "faults", tmp_path, "--map-type", "零件=另件")


def test_a_text_is_the_same_with_and_without_brats_labels(project):
    text = f"\u3000\u3000甲。 \n\n {LEAK}\n"
    standoff = PUMP_STANDOFF.replace(" 2 4", " 10 12").replace(" 0 2", " 8 10")
    bring(project, "a.txt", text.encode(), split="test")
    report = bring(project, "a.zip", zipped({"a.txt": text, "a.ann": standoff}), split=None)
    assert (report.skipped, project.passages.get().split) == ([], "test")
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_labelling_goes_round_the_documents_of_one_import(project):
    files = {
        f"{name}.jsonl": json_lines(*({"text": f"{name}{n}"} for n in range(12))) for name in "ab"
    }
    bring(project, "both.zip", zipped(files), split="train")
    load(project, "c", split="train")
    queue = "".join(passage.text[0] for passage in project.passages.order_by("rank"))
    assert queue == "a" * 10 + "b" * 10 + "aabbc"
