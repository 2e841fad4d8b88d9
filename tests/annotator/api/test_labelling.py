import pytest

from annotator.models import Role
from tests.cast import Person, facts, load
from tests.texts import BEARING, FAULT, LEAK, PUMP, record, spo


def label(own, *triples, status=200):
    claimed = own.post("annotations/claim/")
    labels = {"spo_list": [spo(LEAK, triple) for triple in triples]}
    return own.put(f"annotations/{claimed['id']}/", status, labels=labels, revision=0)


def test_two_scripts_label_and_a_third_adjudicates(project, script, first, second, reviewer):
    load(project, LEAK)
    assert label(script(first), PUMP)["labels"]["spo_list"] == [spo(LEAK, PUMP)]
    label(script(second), BEARING)
    script(second).post("annotations/claim/", 204)
    judge = script(reviewer)
    [dispute] = judge.list("disputes/")
    address = f"passages/{dispute['id']}/adjudication/"
    _, theirs = judge.get(address)["opinions"]
    assert theirs["annotator"] == "second"
    stale = judge.put(address, 409, labels=theirs["labels"], revision=0)
    judge.put(address, labels=theirs["labels"], revision=stale["revision"])
    assert facts(project) == [("轴承", FAULT, "磨损")]
    assert judge.get("agreement/")["pairs"][0]["triple_f1"] == 0


def test_nobody_sees_anothers_labels_while_they_could_still_label(project, script, first, manager):
    load(project, LEAK)
    done, boss = label(script(first), PUMP), script(manager)
    passage = done["passage"]["id"]
    boss.get(f"annotations/{done['id']}/", 404)
    boss.put(f"annotations/{done['id']}/", 404, labels={"spo_list": []}, revision=1)
    boss.get(f"passages/{passage}/adjudication/", 404)
    assert boss.list(f"annotations/?passage={passage}") == boss.list("facts/") == []
    assert boss.post("annotations/claim/")["labels"] is None


def test_a_party_to_a_dispute_does_not_see_the_other_side(project, script, reviewer):
    load(project, record(LEAK, PUMP, annotator="reviewer"), record(LEAK, BEARING, annotator="x"))
    Person(project, "neutral", Role.REVIEWER)
    party, passage = script(reviewer), project.passages.get()
    address = f"passages/{passage.pk}/adjudication/"
    assert party.list("disputes/") == party.get(address)["opinions"] == []
    party.put(address, 422, labels=None, revision=passage.revision)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"relation": "组成"}, "does not allow"),
        ({"h": {"name": "水泵", "type": "部件单元", "pos": [1, 3]}}, "code points"),
        ({"h": {"type": "部件单元", "pos": [0, 99]}}, "no text at"),
        ({"h": {"type": "nothing", "pos": [0, 2]}}, "no entity type"),
    ],
)
def test_faulty_labels_are_refused_with_the_cause(project, script, first, change, message):
    load(project, LEAK)
    own = script(first)
    address = f"annotations/{own.post('annotations/claim/')['id']}/"
    labels = {"spo_list": [spo(LEAK, PUMP) | change]}
    assert message in own.put(address, 422, labels=labels, revision=0)["detail"]
    assert own.get(address)["labels"] is None


def test_a_skip_reaches_the_reviewers(project, script, first, reviewer):
    load(project, LEAK)
    own, judge = script(first), script(reviewer)
    claimed = own.post("annotations/claim/")
    assert own.post(f"annotations/{claimed['id']}/skip/", comment="不懂")["state"] == "skipped"
    [flag] = judge.list("flags/")
    assert (flag["author"], flag["comment"]) == ("first", "不懂")
    judge.post(f"flags/{flag['id']}/resolve/", 204, adjudicate=True)
    assert (len(judge.list("disputes/")), judge.list("flags/")) == (1, [])
