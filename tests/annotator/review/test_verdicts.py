import json

import pytest

from annotator.queries.status import status
from annotator.queries.training import snapshot
from tests.cast import editor_state, facts, load, propose, version
from tests.texts import BEARING, FAULT, LEAK, PUMP, WRONG, fault, record


def test_only_an_accepted_proposal_enters_the_graph(project, passage, reviewer):
    assert facts(project) == []
    reviewer.judge(passage, PUMP, "accept")
    reviewer.judge(passage, WRONG, "reject")
    assert facts(project) == [("水泵", FAULT, "漏水")]
    assert (status(project).proposals_pending, status(project).settled_triples) == (1, 0)


def test_training_gets_verdicts_and_leaves_the_unjudged_unknown(project, passage, reviewer):
    reviewer.judge(passage, PUMP, "accept")
    reviewer.judge(passage, WRONG, "reject")
    [example] = snapshot(project, "joint").labelled
    assert (example.labels.triples, example.rejected, example.complete) == ({PUMP}, {WRONG}, False)


def test_two_models_make_one_item(project, passage, reviewer):
    propose(project, version(project, "bag"), passage, PUMP)
    assert reviewer.open("review_facts").context["lead"]["scores"].count("v1: 0.90") == 2
    assert len(editor_state(reviewer.open("review"))["proposals"]) == 3
    assert status(project).proposals_pending == 3
    reviewer.judge(passage, PUMP, "accept")
    assert status(project).proposals_pending == 2


def test_a_new_version_replaces_only_unjudged_proposals(project, passage, reviewer):
    reviewer.judge(passage, WRONG, "reject")
    assert propose(project, version(project, "joint", 2), passage, WRONG, PUMP) == 1
    rows = project.proposals.order_by("id").values_list("version__number", "verdict__accepted")
    assert list(rows) == [(1, False), (2, None)]


def test_model_output_obeys_the_ontology(project, passage):
    assert propose(project, version(project, "bag"), passage, PUMP.reversed()) == 0


def test_a_claim_hides_proposals_and_a_skip_shows_them_again(
    project, passage, first, second, reviewer
):
    annotation = first.claim()
    assert status(project).proposals_pending == 0
    assert reviewer.judge(passage, PUMP, "accept").status_code == 409
    first.send("skip", annotation.pk, comment="不懂")
    assert status(project).proposals_pending == 3


def test_a_verdict_takes_the_passage_out_of_labelling(passage, first, reviewer):
    reviewer.judge(passage, WRONG, "reject")
    assert first.claim() is None


def test_two_reviewers_do_not_get_the_same_passage_or_overrule_each_other(
    passage, reviewer, manager
):
    assert reviewer.open("review").context["passage"] == passage
    assert manager.open("review").context.get("passage") is None
    reviewer.judge(passage, PUMP, "accept")
    assert manager.judge(passage, PUMP, "reject").status_code == 409


def test_undo_brings_the_proposal_back_and_the_fact_leaves(project, passage, reviewer):
    verdict = reviewer.judge(passage, PUMP, "accept").context["verdict"]
    assert reviewer.send("undo_verdict", verdict.pk).context["lead"]["triple"]["tail"] == "漏水"
    assert (facts(project), project.passages.get().state) == ([], "open")


def test_a_fact_leaves_only_with_its_last_evidence(project, passage, reviewer):
    text = "水 泵也漏水。"
    load(project, record(text, fault(text, "水 泵", "漏水")))
    verdict = reviewer.judge(passage, PUMP, "accept").context["verdict"]
    assert project.facts.get().evidence.count() == 2
    reviewer.send("undo_verdict", verdict.pk)
    assert project.facts.get().evidence.count() == 1


def test_importing_ones_own_export_leaves_a_review_under_way(project, passage, manager):
    manager.judge(passage, PUMP, "accept")
    before = status(project)
    load(project, *map(json.loads, manager.open("export", "jsonl").getvalue().splitlines()))
    assert status(project) == before


def test_an_accepted_triple_can_be_taken_back_later_by_adjudication(project, passage, reviewer):
    reviewer.judge(passage, WRONG, "accept")
    state = editor_state(reviewer.press("comparison", passage.pk))
    assert state["labels"] == json.loads(reviewer.packed([WRONG]))
    reviewer.settle(passage, PUMP)
    assert facts(project) == [("水泵", FAULT, "漏水")]
    assert snapshot(project, "joint").labelled[0].labels.triples == {PUMP}
    assert (status(project).settled_triples, status(project).proposals_pending) == (1, 0)


def test_an_accepted_triple_does_not_return_with_other_boundaries(project, passage, reviewer):
    reviewer.judge(passage, PUMP, "accept")
    newer = version(project, "joint", 2)
    assert propose(project, newer, passage, fault(LEAK, "泵", "漏水"), BEARING) == 1


def test_true_but_not_said_here_enters_the_graph_and_still_teaches_a_no(project, passage, reviewer):
    saved = reviewer.judge(passage, WRONG, "true").context
    assert facts(project) == [("水泵", FAULT, "磨损")]
    assert project.facts.get().evidence.get().passage is None
    assert snapshot(project, "joint").labelled[0].rejected == {WRONG}
    reviewer.send("undo_verdict", saved["verdict"].pk, ruling=saved["ruling"].pk)
    assert (facts(project), status(project).proposals_pending) == ([], 3)


@pytest.mark.parametrize(("choice", "still_waiting"), [("reject", 3), ("true", 3), ("false", 2)])
def test_only_false_ends_the_fact_everywhere(
    project, joint, passage, reviewer, choice, still_waiting
):
    text = "据说水泵磨损。"
    load(project, text)
    other = project.passages.get(text=text)
    propose(project, joint, other, fault(text, "水泵", "磨损"), best=0.5)
    reviewer.judge(passage, WRONG, choice)
    assert status(project).proposals_pending == still_waiting
    propose(project, version(project, "joint", 2), other, fault(text, "水泵", "磨损"))
    assert status(project).proposals_pending == still_waiting


def test_history_changes_a_verdict_and_the_graph_follows(project, passage, reviewer, manager):
    reviewer.review(passage, [PUMP], [WRONG], complete="yes")
    assert len(manager.open("verdicts", outcome="rejected").context["rows"]) == 1
    assert not manager.open("verdicts", mine="on").context["rows"]
    accepted, rejected = project.verdicts.order_by("-accepted")
    manager.press("change_verdict", accepted.pk, choice="reject")
    manager.press("change_verdict", rejected.pk, choice="accept")
    assert facts(project) == [("水泵", FAULT, "磨损")]
    [example] = snapshot(project, "joint").labelled
    assert (example.labels.triples, example.rejected, example.complete) == ({WRONG}, {PUMP}, True)


def test_history_leaves_an_adjudicated_passage_alone(project, passage, reviewer):
    verdict = reviewer.judge(passage, PUMP, "accept").context["verdict"]
    reviewer.press("comparison", passage.pk)
    reviewer.settle(passage, PUMP)
    assert "settled since" in reviewer.press("change_verdict", verdict.pk, choice="reject").text
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_a_false_fact_can_be_taken_back(project, passage, reviewer):
    ruling = reviewer.judge(passage, WRONG, "false").context["ruling"]
    assert "磨损" in reviewer.open("rulings").text
    reviewer.press("take_back_ruling", ruling.pk)
    assert set(project.proposals.values_list("standing", flat=True)) == {0}


def test_undoing_a_second_true_leaves_the_first(project, joint, passage, reviewer):
    text = "据说水泵磨损。"
    load(project, text)
    other = project.passages.get(text=text)
    propose(project, joint, other, fault(text, "水泵", "磨损"))
    reviewer.judge(passage, WRONG, "true")
    assert reviewer.judge(other, fault(text, "水泵", "磨损"), "true").context["ruling"] is None
