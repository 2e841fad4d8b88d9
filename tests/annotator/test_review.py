import json

import pytest

from annotator.actions.review import replace_proposals
from annotator.queries.status import status
from annotator.queries.training import snapshot
from extraction.types import Prediction
from tests.cast import editor_state, facts, load, version
from tests.texts import BEARING, FAULT, LEAK, PUMP, fault, record, spo

WRONG = fault(LEAK, "水泵", "磨损")


def propose(project, model, passage, *triples):
    found = [Prediction(triple, 0.9 - 0.1 * i) for i, triple in enumerate(triples)]
    return replace_proposals(project, model, {passage.pk: found})


@pytest.fixture
def passage(project):
    load(project, LEAK)
    passage = project.passages.get()
    propose(project, version(project, "joint"), passage, PUMP, WRONG, BEARING)
    return passage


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


def test_the_best_proposal_comes_first_and_its_passage_is_finished(project, passage, reviewer):
    other = "阀门卡滞。"
    load(
        project, {"text": other, "spo_list": [spo(other, fault(other, "阀门", "卡滞"), score=0.85)]}
    )
    assert reviewer.open("review").context["claim"]["tail"] == "漏水"
    assert reviewer.judge(passage, PUMP, "accept").context["claim"]["tail"] == "磨损"
    assert reviewer.send("review_later", passage.pk).context["claim"]["tail"] == "卡滞"


def test_two_models_make_one_item(project, passage, reviewer):
    propose(project, version(project, "bag"), passage, PUMP)
    assert len(reviewer.open("review").context["proposals"]) == 2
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
    assert reviewer.send("withdraw", verdict.pk).context["claim"]["tail"] == "漏水"
    assert (facts(project), project.passages.get().state) == ([], "open")


def test_a_fact_leaves_only_with_its_last_evidence(project, passage, reviewer):
    text = "水 泵也漏水。"
    load(project, record(text, fault(text, "水 泵", "漏水")))
    verdict = reviewer.judge(passage, PUMP, "accept").context["verdict"]
    assert project.facts.get().evidence.count() == 2
    reviewer.send("withdraw", verdict.pk)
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
