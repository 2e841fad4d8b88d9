import json

import pytest
from django.db import connection

from annotator.models import Annotation, Passage
from extraction.types import Mention, Triple
from tests.cast import editor_state, facts, load
from tests.texts import BEARING, FAULT, LEAK, PART, PART_OF, PUMP, STATE, fault, record, spo


@pytest.fixture
def passage(project):
    load(project, LEAK)
    return project.passages.get()


def state_of(passage):
    return Passage.objects.get(pk=passage.pk).state


def test_equal_annotations_settle_and_enter_the_graph(project, passage, first, second):
    first.label(PUMP, BEARING)
    assert (state_of(passage), facts(project)) == ("open", [])
    second.label(BEARING, PUMP)
    assert state_of(passage) == "settled"
    assert facts(project) == [("水泵", FAULT, "漏水"), ("轴承", FAULT, "磨损")]


def test_two_empty_annotations_settle_as_complete(passage, first, second):
    first.label()
    second.label()
    passage.refresh_from_db()
    assert (passage.state, passage.complete) == ("settled", True)


def test_different_annotations_put_nothing_in_the_graph(project, passage, first, second):
    first.label(PUMP, BEARING)
    second.label(PUMP)
    assert (state_of(passage), facts(project)) == ("disputed", [])


@pytest.mark.parametrize(
    ("triple", "reason"),
    [
        (PUMP.reversed(), "does not allow"),
        (PUMP._replace(tail=Mention(8, 11, STATE)), "no text at 8–11"),
        (PUMP._replace(head=Mention(-1, 2, PART)), "no text at -1–2"),
        (PUMP._replace(head=Mention(2, 2, PART)), "no text at 2–2"),
        (Triple(PUMP.head, PART_OF, PUMP.head), "two different mentions"),
    ],
)
def test_the_server_enforces_text_and_ontology(passage, first, triple, reason):
    response = first.submit(first.claim(), triple)
    assert response.status_code == 422
    assert reason in response.text
    assert Annotation.objects.get().labels is None


@pytest.mark.parametrize(
    "labels",
    [
        "",
        "[" * 100_000,
        '{"mentions": [[0, 2, 99999]], "triples": []}',
        '{"mentions": [[0, 2]], "triples": []}',
        '{"mentions": [], "triples": [[-1, 1, -2]]}',
        '{"mentions": [[0.5, 2, 1]], "triples": []}',
    ],
    ids=range(6),
)
def test_unreadable_labels_are_refused(passage, first, labels):
    response = first.send("annotation", first.claim().pk, labels=labels, revision=0)
    assert (response.status_code, Annotation.objects.get().labels) == (422, None)


def test_a_second_tab_cannot_overwrite_unnoticed(passage, first):
    annotation = first.label(PUMP)
    stale = first.submit(annotation, BEARING, revision=0)
    assert stale.status_code == 409
    assert 'data-overwrite="1"' in stale.text
    assert Annotation.objects.get().labels == json.loads(first.packed([PUMP]))
    assert first.submit(annotation, BEARING, revision=1).status_code == 200


def test_a_repeated_save_changes_nothing(project, passage, first):
    annotation = first.label(PUMP)
    assert first.submit(annotation, PUMP, revision=0).status_code == 200
    assert project.changes.filter(action="annotate").count() == 1


def test_a_correction_reopens_the_passage_and_it_keeps_its_answer(project, passage, first, second):
    mine, theirs = first.label(PUMP), second.label(PUMP)
    first.submit(mine, BEARING, revision=1)
    assert (state_of(passage), facts(project)) == ("disputed", [("水泵", FAULT, "漏水")])
    second.submit(theirs, BEARING, revision=1)
    assert (state_of(passage), facts(project)) == ("settled", [("轴承", FAULT, "磨损")])


def test_the_log_keeps_every_version_of_an_annotation(project, passage, first):
    first.submit(first.label(PUMP), BEARING, revision=1)
    logged = project.changes.filter(action="annotate").order_by("id")
    versions = [json.loads(first.packed([triple])) for triple in (PUMP, BEARING)]
    assert [change.detail["labels"] for change in logged] == versions


def test_a_skipped_passage_goes_to_others_and_its_reason_to_reviewers(
    passage, first, second, third, reviewer
):
    annotation = first.claim()
    assert first.send("skip", annotation.pk, comment=" ").status_code == 422
    first.send("skip", annotation.pk, comment="<b>乱码</b>")
    assert first.claim() is None
    assert second.claim().passage == third.claim().passage == passage
    assert "&lt;b&gt;乱码" in reviewer.open("flags").text


def test_a_flag_leaves_the_passage_in_hand(project, passage, first):
    annotation = first.claim()
    first.send("flag", annotation.pk, comment="没有合适的类型")
    assert first.claim() == annotation
    assert project.flags.get().comment == "没有合适的类型"


def test_neighbouring_text_comes_from_the_same_source(project, first, second):
    sentences = [letter * 199 + "。" for letter in "甲乙丙"]
    load(project, "".join(sentences), "丁。")
    first.label()
    assert first.open("label").context["around"] == (sentences[0], sentences[2])


def test_known_entities_and_proposals_are_suggested(project, first):
    text = "ＡＢＳ 泵漏水了，cabs泵没有。"
    guess = fault(text, "泵", "漏水")
    load(project, record("abs泵漏水。", fault("abs泵漏水。", "abs泵", "漏水")))
    load(project, {"text": text, "spo_list": [spo(text, guess, score=0.8)]})
    state = editor_state(first.open("label"))
    assert [text[start:end] for start, end, _ in state["known"]["mentions"]] == [
        "ＡＢＳ 泵",
        "漏水",
    ]
    assert state["proposed"] == json.loads(first.packed([guess]))
    assert Annotation.objects.get().assisted


@pytest.mark.parametrize(
    ("split", "wanted"), [("validation", True), ("test", True), ("train", False)]
)
def test_no_suggestions_on_evaluation_passages_or_when_switched_off(project, first, split, wanted):
    load(project, record(LEAK, PUMP))
    load(project, "水泵又漏水。", split=split)
    project.suggestions = wanted
    project.save()
    assert editor_state(first.open("label"))["known"]["mentions"] == []
    assert not Annotation.objects.get().assisted


def test_saving_and_moving_on_takes_a_fixed_number_of_queries(
    project, first, second, django_assert_num_queries
):
    load(project, LEAK, *(f"第{n}台水泵漏水。" for n in range(30)))
    for person, expected in ((first, 18), (second, 31)):  # the second also settles
        annotation = person.claim()
        with django_assert_num_queries(expected + connection.features.has_select_for_update):
            person.submit(annotation, PUMP, BEARING)


def test_opening_the_page_takes_a_fixed_number_of_queries(
    project, first, django_assert_num_queries
):
    load(project, LEAK, *(f"第{n}台水泵漏水。" for n in range(30)))
    annotation = first.claim()
    with django_assert_num_queries(7):
        first.open("annotation", annotation.pk)
