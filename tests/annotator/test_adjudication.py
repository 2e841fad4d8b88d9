import json

import pytest

from annotator.models import Role
from tests.cast import Person, editor_state, facts, load
from tests.texts import BEARING, FAULT, LEAK, PUMP, fault


@pytest.fixture
def dispute(project, first, second):
    load(project, LEAK)
    first.label(PUMP, BEARING)
    second.label(PUMP)
    return project.passages.get()


def test_the_shared_part_is_accepted_and_the_difference_named(dispute, reviewer):
    state = editor_state(reviewer.open("adjudicate"))
    assert state["labels"] == json.loads(reviewer.packed([PUMP]))
    [difference] = state["differences"]
    assert (difference["kinds"], difference["without"]) == ("Missed", "second")
    assert difference["options"] == [
        {"who": "first", "labels": json.loads(reviewer.packed([BEARING]))}
    ]


def test_the_reviewer_may_write_a_different_answer(project, dispute, reviewer):
    reviewer.settle(dispute, fault(LEAK, "泵", "漏水"))
    assert facts(project) == [("泵", FAULT, "漏水")]
    assert reviewer.open("adjudicate").context.get("passage") is None


def test_an_answer_does_not_replace_one_given_meanwhile(project, dispute, reviewer, manager):
    reviewer.settle(dispute, PUMP)
    late = manager.send("dispute", dispute.pk, labels=manager.packed([]), revision=dispute.revision)
    assert (late.status_code, len(facts(project))) == (409, 1)


def test_a_correction_made_meanwhile_is_pointed_out(project, dispute, reviewer, second):
    seen = editor_state(reviewer.open("adjudicate"))["revision"]
    second.submit(project.annotations.get(annotator=second.user), revision=1)
    response = reviewer.send("dispute", dispute.pk, labels=reviewer.packed([PUMP]), revision=seen)
    assert response.status_code == 409
    assert "An annotator corrected" in response.text


def test_two_reviewers_are_not_given_the_same_dispute(dispute, reviewer, manager):
    assert reviewer.open("adjudicate").context["passage"] == dispute
    assert manager.open("adjudicate").context.get("passage") is None


def test_ones_own_dispute_goes_to_another_reviewer_where_there_is_one(project, reviewer, first):
    load(project, LEAK)
    reviewer.label(PUMP)
    first.label(BEARING)
    passage = project.passages.get()
    assert reviewer.open("adjudicate").context["passage"] == passage
    other = Person(project, "other", Role.REVIEWER)
    assert reviewer.open("adjudicate").context["for_others"] == 1
    assert reviewer.settle(passage, PUMP).status_code == 422
    assert other.settle(passage, PUMP).status_code == 200


def test_a_dispute_between_the_only_reviewers_is_theirs(project, reviewer, manager):
    load(project, LEAK)
    reviewer.label(PUMP)
    manager.label(BEARING)
    assert reviewer.settle(project.passages.get(), PUMP).status_code == 200


def test_annotators_alone_never_replace_an_adjudicated_answer(project, dispute, reviewer, second):
    reviewer.settle(dispute, PUMP)
    second.submit(project.annotations.get(annotator=second.user), PUMP, BEARING, revision=1)
    assert len(facts(project)) == 1
    [difference] = editor_state(reviewer.open("adjudicate"))["differences"]
    assert difference["without"] == "The standing answer"


def test_annotators_see_how_their_dispute_ended(project, dispute, reviewer, first, second):
    own = project.annotations.get(annotator=first.user)
    assert first.open("outcome", own.pk).status_code == 404
    reviewer.settle(dispute, PUMP)
    assert "Settled differently" in first.open("work", disputes="").text
    assert "Settled your way" in second.open("work").text
    mine = editor_state(first.open("outcome", own.pk))
    assert mine["marked"] == json.loads(first.packed([BEARING]))


def test_a_dispute_can_be_put_off(project, dispute, reviewer):
    assert reviewer.send("dispute_later", dispute.pk).context.get("passage") is None
    assert reviewer.open("adjudicate").context["passage"] == dispute


def test_a_flagged_passage_can_be_taken_out_of_labelling(project, first, second, reviewer):
    load(project, LEAK)
    first.send("skip", first.claim().pk, comment="乱码")
    page = reviewer.press("resolve_flag", project.flags.get().pk, adjudicate="")
    assert editor_state(page)["differences"] == []
    assert second.claim() is None
    reviewer.settle(project.passages.get())
    assert project.passages.get().state == "settled"
