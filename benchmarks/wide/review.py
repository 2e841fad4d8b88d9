"""Reviewing by passage and by fact, and looking back."""

import json

from annotator.actions.review.verdicts import judge
from annotator.api.labels import written
from annotator.models import Passage, SecondLook
from annotator.queries.review.queue import waiting
from benchmarks.wide.clock import RUNS
from benchmarks.wide.team import SAVES, Team, editor_state, field, id_in, leads_to
from benchmarks.wide.text import labels_of
from ontology.labels import packed_json

_NOTHING = json.dumps({"mentions": [], "triples": []})


def _filters(team: Team) -> dict[str, str]:
    project = team.project
    last = waiting(project).latest("id")
    return {
        "informative order": "order=informative",
        "one relation": f"relation={last.relation_id}",
        "a common part of names": "entity=公司",
        "one rare name": f"entity={last.head_key}",
        "a name that is nowhere": "entity=none",
        "one document": f"document={last.passage.file_name}",
        "low scores": "most=0.4",
        "a model with no proposals": "model=imported",
    }


def by_passage(team: Team) -> None:
    person, catalogue = team.reviewer, team.project.catalogue
    for case, query in (_filters(team) | {"unfinished": "unfinished=1"}).items():
        person.open(f"review/?{query}", case)
    address = leads_to(person.open("review/"))
    shown = person.open(address)
    person.open(f"{address}ahead/")
    for _ in range(SAVES):
        state = editor_state(shown)
        form = {"labels": packed_json(labels_of(state["text"]), catalogue)}
        form |= {"rest": _NOTHING, "rejected": _NOTHING}
        revision = person.swap(f"{address}keep/", **form, revision=state["revision"]).text
        shown = person.swap(address, **form, revision=revision, complete="")
        left, address = address, leads_to(shown)
    revision = str(Passage.objects.get(pk=id_in(left)).revision)
    person.swap(f"{left}back/", rest=_NOTHING, revision=revision)


def by_fact(team: Team) -> None:
    person = team.reviewer
    for case, query in _filters(team).items():
        person.open(f"review/facts/?{query}", case)
    shown = person.open("review/facts/")
    person.open(f"review/facts/after/{field(shown, 'lead')}/")
    for choice in ["accept", "reject"] * (SAVES // 2) + ["true", "false"] * 2:
        form = {name: field(shown, name) for name in ("lead", "claim", "passage", "labels")}
        shown = person.swap("review/facts/", choice, choice=choice, **form)
    for verdict in team.project.verdicts.order_by("-id")[:RUNS]:
        person.swap(f"review/facts/undo/{verdict.pk}/")


def looking_back(team: Team) -> None:
    person, project = team.reviewer, team.project
    for query in ("", "?before=end", "?mine", "?outcome=rejected", "?q=控股", "?q=none"):
        person.open(f"review/verdicts/{query}")
    for verdict in project.verdicts.filter(accepted=True).order_by("-id")[:RUNS]:
        person.post(f"review/verdicts/{verdict.pk}/", choice="reject")
    person.open("review/rulings/")
    for ruling in project.rulings.order_by("-id")[:2]:
        person.post(f"review/rulings/{ruling.pk}/")
    passage = project.passages.filter(state=Passage.State.SETTLED)[0]
    look, _ = SecondLook.objects.update_or_create(
        {"revision": passage.revision, "disputes": [], "strength": 1, "dismissed": False},
        project=project,
        passage=passage,
    )
    person.open("review/second-look/")
    person.read("second-looks/")
    person.post(f"review/second-look/{look.pk}/")
    person.call("POST", f"second-looks/{look.pk}/dismiss/")


def unreviewed(team: Team) -> None:
    project, person = team.project, team.manager
    person.post("review/unreviewed/", least=0.5)
    person.call("POST", "unreviewed/sample/", min_score=0.5)
    team.reviewer.open("review/facts/?sample=1")
    for drawn in list(waiting(project).filter(drawn=True)):
        judge(project, person.user, drawn.passage, drawn.triple(project.catalogue), True)
    person.open("review/unreviewed/")
    person.read("unreviewed/sample/")
    person.begin_download("review/unreviewed/export/")
    person.begin_download("unreviewed/export/", api=True)


def endpoints(team: Team) -> None:
    person, project = team.reviewer, team.project
    for case, query in _filters(team).items():
        if not query.startswith("relation"):
            person.read(f"proposals/?{query.replace('most', 'max_score')}", case)
    person.read("proposals/?relation=Owns")
    proposals = {p["passage"]["id"]: p for p in person.read("proposals/")["results"]}
    for number, (pk, proposal) in enumerate(list(proposals.items())[:SAVES]):
        if number % 2:
            review, text = (
                person.read(f"passages/{pk}/review/", runs=1),
                proposal["passage"]["text"],
            )
            whole = {"accepted": written(labels_of(text), text), "complete": True}
            person.call("PUT", f"passages/{pk}/review/", **whole, revision=review["revision"])
        else:
            triple = proposal["triple"]
            verdict = person.call("POST", "verdicts/", passage=pk, triple=triple, accepted=True)
            verdict = person.call("PUT", f"verdicts/{verdict['id']}/", accepted=False)
            person.call("DELETE", f"verdicts/{verdict['id']}/")
    for query in ("", "?accepted=false", "?reviewer=manager", "?relation=Owns"):
        person.read(f"verdicts/{query}")
    person.read(f"verdicts/?after={project.verdicts.latest('id').pk - 100}", "the last ones")


WALKS = (by_passage, by_fact, looking_back, unreviewed, endpoints)
