import json

import pytest

from annotator.queries import training
from annotator.queries.status import status
from annotator.queries.training import snapshot
from tests.cast import editor_state, facts, load, make_project
from tests.texts import BEARING, FAULT, LEAK, PART, PUMP, WRONG, fault, mention

CORRECTED = fault(LEAK, "泵", "漏水")


def taught(project):
    [example] = snapshot(project, "joint").labelled
    return example.labels.triples, example.rejected, example.complete


def test_completing_accepts_the_rest_and_teaches_that_nothing_else_is_there(
    project, passage, reviewer
):
    reviewer.review(passage, [PUMP], [WRONG], [BEARING], complete="yes")
    assert facts(project) == [("水泵", FAULT, "漏水"), ("轴承", FAULT, "磨损")]
    assert taught(project) == ({PUMP, BEARING}, {WRONG}, True)
    assert (status(project).settled, status(project).proposals_pending) == (1, 0)
    assert [fact.evidence.count() for fact in project.facts.all()] == [1, 1]


def test_a_correction_is_a_rejection_and_a_new_triple(project, passage, reviewer):
    reviewer.review(passage, [CORRECTED], [PUMP])
    assert taught(project) == ({CORRECTED}, {PUMP}, False)
    assert status(project).proposals_pending == 2


def test_going_back_undoes_only_what_completing_did(project, passage, reviewer):
    left = reviewer.review(passage, [PUMP], [WRONG], [BEARING], complete="yes").context
    form = {"rest": left["rest"], "revision": left["saved"].revision}
    state = editor_state(reviewer.send("review_back", passage.pk, **form))
    assert reviewer.send("review_back", passage.pk, **form).status_code == 409
    assert [proposal["judged"] for proposal in state["proposals"]] == [True, True, False]
    assert taught(project) == ({PUMP}, {WRONG}, False)
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_undoing_every_verdict_gives_the_passage_back_to_labelling(passage, reviewer, first):
    reviewer.review(passage, [PUMP], view="keep_review")
    assert first.claim() is None
    reviewer.review(passage)
    assert first.claim().passage == passage


def test_a_mention_alone_is_kept(project, passage, reviewer):
    labels = reviewer.packed([], [mention(LEAK, "轴承", PART)])
    reviewer.review(passage, labels=labels)
    assert editor_state(reviewer.open("review_passage", passage.pk))["labels"] == json.loads(labels)


def test_a_retry_adds_nothing_and_a_stale_page_overwrites_nothing(
    project, passage, reviewer, manager
):
    for _ in range(2):
        assert reviewer.review(passage, [PUMP], revision=0).status_code == 200
    refused = manager.review(passage, [BEARING], revision=0)
    assert (refused.status_code, "Save mine anyway" in refused.text) == (409, False)
    assert taught(project) == ({PUMP}, set(), False)
    assert project.changes.filter(action="accept").count() == 1


def test_the_ontology_holds_for_what_a_reviewer_adds(project, passage, reviewer):
    assert reviewer.review(passage, [PUMP.reversed()]).status_code == 422
    assert reviewer.review(passage, rejected=[PUMP.reversed()]).status_code == 422
    assert not project.verdicts.exists()


@pytest.mark.parametrize("split", ["validation", "test"])
def test_a_reserved_passage_cannot_be_reviewed(project, reviewer, split):
    load(project, LEAK, split=split)
    passage = project.passages.get()
    assert reviewer.review(passage, [PUMP], complete="yes").status_code == 409
    assert reviewer.judge(passage, PUMP, "accept").status_code == 409


def test_a_passage_in_labelling_is_not_shown_for_review(passage, first, reviewer):
    first.label(PUMP)
    assert "passage" not in reviewer.open("review_passage", passage.pk).context
    assert reviewer.review(passage, [BEARING], complete="yes").status_code == 409


def test_a_judged_passage_can_be_completed_later(project, passage, reviewer):
    assert reviewer.review(passage, [PUMP, BEARING], [WRONG]).context["has_unfinished"]()
    assert reviewer.open("review", unfinished=1).context["passage"] == passage
    reviewer.review(passage, [PUMP, BEARING], [WRONG], complete="yes")
    assert "passage" not in reviewer.open("review", unfinished=1).context


def test_a_completed_passage_survives_export_and_import(project, passage, manager):
    manager.review(passage, [PUMP], [WRONG], complete="yes")
    other = make_project("other")
    load(other, *map(json.loads, manager.open("export", "jsonl").getvalue().splitlines()))
    assert taught(other) == taught(project)


def test_going_back_leaves_anothers_completion_alone(project, passage, reviewer, manager):
    reviewer.review(passage, [PUMP], complete="yes")
    assert 'name="rest"' not in manager.review(passage, [PUMP], complete="yes").text
    manager.send("review_back", passage.pk)
    assert taught(project) == ({PUMP}, set(), True)


def test_a_passage_completed_during_a_snapshot_teaches_nothing_false(
    project, passage, reviewer, monkeypatch
):
    reviewer.review(passage, [PUMP])
    read = training.verdicts_by_passage

    def read_and_then_complete(*arguments):
        judged = read(*arguments)
        reviewer.review(passage, [PUMP, BEARING], complete="yes")
        return judged

    monkeypatch.setattr(training, "verdicts_by_passage", read_and_then_complete)
    assert snapshot(project, "joint").labelled == []
