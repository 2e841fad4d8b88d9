import pytest

from annotator.models import Job
from tests.cast import facts, load, version
from tests.texts import BEARING, FAULT, LEAK, PUMP, record, spo


@pytest.fixture
def own(project, script, reviewer):
    triples = [spo(LEAK, BEARING, score=0.6), spo(LEAK, PUMP, score=0.9)]
    load(project, {"text": LEAK, "spo_list": triples})
    return script(reviewer)


def test_a_proposal_is_judged_changed_and_withdrawn(project, own):
    best, other = own.list("proposals/")
    assert own.list("proposals/?max_score=0.7&model=imported") == [other]
    place = {"passage": best["passage"]["id"], "triple": best["triple"]}
    verdict = own.post("verdicts/", 201, accepted=True, **place)
    own.post("verdicts/", 409, accepted=False, **place)
    assert (facts(project), own.list("proposals/")) == ([("水泵", FAULT, "漏水")], [other])
    changed = own.put(f"verdicts/{verdict['id']}/", accepted=False)
    assert (facts(project), own.list("verdicts/?accepted=false")) == ([], [changed])
    own.send("DELETE", f"verdicts/{changed['id']}/", status=204)
    assert own.list("proposals/") == [best, other]


def test_a_passage_is_reviewed_as_a_whole(project, own):
    address = f"passages/{project.passages.get().pk}/review/"
    start = own.get(address)
    yes, no = start["waiting"]
    review = {"accepted": {"spo_list": [yes]}, "rejected": [no], "complete": True}
    done = own.put(address, revision=start["revision"], **review)
    assert (done["waiting"], done["rejected"], done["complete"]) == ([], [no], True)
    own.put(address, 409, revision=start["revision"], accepted={"spo_list": [no]})
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_a_claim_for_labelling_hides_the_proposals(project, own, first):
    passage = first.claim().passage_id
    assert own.list("proposals/") == []
    own.get(f"passages/{passage}/review/", 404)
    own.post("verdicts/", 409, passage=passage, triple=spo(LEAK, PUMP), accepted=True)


def test_model_jobs_are_started_watched_and_cancelled(project, script, manager):
    boss = script(manager)
    assert "nothing to learn" in boss.post("models/train/", 422)["detail"]
    load(project, record(LEAK, PUMP))
    bag, joint = boss.post("models/train/", 202)["jobs"]
    assert boss.post(f"jobs/{bag['id']}/cancel/")["state"] == "cancelled"
    assert boss.list("jobs/?state=queued&state=running") == [joint]

    trained = version(project, "joint")
    project.versions.update(active=True)
    job = boss.post("models/try/", 202, text=LEAK)
    Job.objects.filter(pk=job["id"]).update(found=[(PUMP, 0.5, trained.pk)])
    assert boss.get(f"jobs/{job['id']}/")["found"] == [
        spo(LEAK, PUMP, score=0.5, version=trained.pk)
    ]
