"""Labelling and adjudicating."""

from annotator.api.labels import written
from annotator.models import Annotation, Passage
from benchmarks.wide.clock import RUNS
from benchmarks.wide.team import SAVES, Team, editor_state, id_in, leads_to
from benchmarks.wide.text import labels_of
from ontology.labels import packed_json


def labelling_pages(team: Team) -> None:
    """The second person agrees with the first, so those saves settle their passages."""
    catalogue = team.project.catalogue
    for person in team.annotators[-2:]:
        person.open("", "an annotator's")
        address = leads_to(person.open("label/"))
        shown = person.open(address)
        for _ in range(SAVES):
            state = editor_state(shown)
            labels = packed_json(labels_of(state["text"]), catalogue)
            shown = person.swap(address, labels=labels, revision=state["revision"])
            address = leads_to(shown)
        person.open(f"{address}ahead/")
        for _ in range(RUNS):
            person.swap(f"{address}flag/", comment="名称不完整")
            address = leads_to(person.swap(f"{address}skip/", comment="看不懂"))
    first = team.annotators[0]
    for query in ("", "?page=99999", "?disputes"):
        first.open(f"work/{query}")
    own = Annotation.objects.filter(annotator=first.user, passage__state=Passage.State.SETTLED)
    first.open(f"work/{own[0].pk}/")


def labelling_endpoints(team: Team) -> None:
    person = team.annotators[1]
    for _ in range(SAVES):
        own = person.call("POST", "annotations/claim/")
        text = own["passage"]["text"]
        labels = written(labels_of(text), text)
        person.call("PUT", f"annotations/{own['id']}/", labels=labels, revision=own["revision"])
    person.read(f"annotations/{own['id']}/")
    for _ in range(RUNS):
        own = person.call("POST", "annotations/claim/")
        person.call("POST", f"annotations/{own['id']}/flag/", comment="名称不完整")
        person.call("POST", f"annotations/{own['id']}/skip/", comment="看不懂")
    for query in ("", "?state=skipped", "?since=2020-01-01T00:00Z"):
        person.read(f"annotations/{query}")
    person.read(f"annotations/?after={own['id'] - SAVES}", "the last ones")


def adjudication_pages(team: Team) -> None:
    person, catalogue = team.reviewer, team.project.catalogue
    address = leads_to(person.open("adjudicate/"))
    shown = person.open(address)
    for _ in range(RUNS):
        state, settled = editor_state(shown), id_in(address)
        labels = packed_json(labels_of(state["text"]), catalogue)
        shown = person.swap(address, labels=labels, revision=state["revision"])
        person.swap(f"{leads_to(shown)}later/")
        address = leads_to(shown)
        person.open(f"passages/{settled}/", runs=1)
        person.post(f"passages/{settled}/")
    person.open("flags/")
    for flag in team.project.flags.filter(resolved_by=None)[:2]:
        person.post(f"flags/{flag.pk}/")
    person.open("agreement/")


def adjudication_endpoints(team: Team) -> None:
    person = team.reviewer
    for dispute in person.read("disputes/")["results"][:RUNS]:
        address = f"passages/{dispute['id']}/adjudication/"
        labels = written(labels_of(dispute["text"]), dispute["text"])
        person.read(address, runs=1)
        person.call("PUT", address, labels=labels, revision=dispute["revision"])
        person.call("POST", address)
    for flag in person.read("flags/")["results"][:2]:
        person.call("POST", f"flags/{flag['id']}/resolve/")
    person.read("agreement/")


WALKS = (labelling_pages, labelling_endpoints, adjudication_pages, adjudication_endpoints)
