from annotator.models import SecondLook
from tests.cast import load
from tests.texts import LEAK, PUMP, record, spo


def test_a_second_look_is_listed_until_it_is_dismissed(project, reviewer, script):
    load(project, record(LEAK, PUMP))
    passage, own = project.passages.get(), script(reviewer)
    doubt = {"revision": passage.revision, "disputes": [[PUMP, 0.0, True]], "strength": 0}
    SecondLook.objects.create(project=project, passage=passage, **doubt)
    [look] = own.list("second-looks/")
    assert [(t["h"]["name"], t["labelled"]) for t in look["triples"]] == [("水泵", True)]
    own.post(f"second-looks/{look['id']}/dismiss/", 204)
    assert own.list("second-looks/") == []


def test_the_unreviewed_are_exported_only_after_their_sample(project, manager, script):
    texts = [f"{LEAK}见第{n}号报告。" for n in range(2)]
    load(project, *({"text": text, "spo_list": [spo(text, PUMP, score=0.9)]} for text in texts))
    own = script(manager)
    own.get("unreviewed/sample/", 404)
    drawn = own.post("unreviewed/sample/", min_score=0.5)
    assert (drawn["to_judge"], drawn["is_ready"]) == (2, False)
    own.get("unreviewed/export/", 422)
    for proposal in own.list("proposals/?sample=true"):
        judged = {"passage": proposal["passage"]["id"], "triple": proposal["triple"]}
        own.post("verdicts/", 201, accepted=True, **judged)
    assert own.get("unreviewed/sample/")["accepted"] == 2
    own.get("unreviewed/export/")


def test_a_name_is_excluded_and_included_again(manager, script):
    own = script(manager)
    exclusion = own.post("excluded-names/", 201, name=" 故障 ")
    assert own.list("excluded-names/") == [{"id": exclusion["id"], "name": "故障"}]
    own.send("DELETE", f"excluded-names/{exclusion['id']}/", status=204)
    assert own.list("excluded-names/") == []
