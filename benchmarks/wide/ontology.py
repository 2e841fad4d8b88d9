"""Editing the ontology. The project ends as it began, but for a relation's id."""

import secrets
import time
from typing import Any

from benchmarks.wide.clock import RUNS
from benchmarks.wide.team import Team, leads_to


def editing(team: Team) -> None:
    person, catalogue = team.manager, team.project.catalogue
    kind, relation = catalogue.types.by_name["Product"], catalogue.relations.by_name["Owns"]
    terms = (f"types/{kind.pk}/", f"relations/{relation.pk}/")
    for page in ("", "file/", "types/new/", "relations/new/", *terms):
        person.open(f"ontology/{page}")
    reply = person.post(f"ontology/{terms[1]}change/", "ask to delete a relation", action="delete")
    team.finish_jobs("deleting a relation")
    if reply.is_redirect:
        person.open(leads_to(reply), "when it is counted")
    for _ in range(RUNS):
        person.post(f"ontology/{terms[0]}change/", "no change", action="restore")
        same = person.open("ontology/file/", runs=1).text
        person.post(
            "ontology/confirm/", "no change", document=same, revision=team.project.ontology.revision
        )
        document = _document(team)
        document["entity_types"][0]["zh"]["definition"] = secrets.token_hex(4)
        person.call("PUT", "ontology/", "reword a type", ontology=document)


def migrating(team: Team) -> None:
    """A third of the triples move to a new relation, which then takes the old one's name."""
    person, document = team.manager, _document(team)
    old = next(relation for relation in document["relations"] if relation["name"] == "Owns")
    new = {"name": secrets.token_hex(4), "pairs": old["pairs"]}
    document["relations"].append(new)
    person.call("PUT", "ontology/", "add a relation", ontology=document)

    document["relations"].remove(old)
    new["formerly"] = ["Owns"]
    while "impact" not in person.call(
        "PUT", "ontology/", "merge two relations", ontology=document, migrate=True
    ):
        team.finish_jobs("merging two relations")

    def save() -> None:
        person, case = team.annotators[3], "while a migration runs"
        own = person.call("POST", "annotations/claim/", case)
        nothing = {"labels": {"spo_list": []}, "revision": own["revision"]}
        person.call("PUT", f"annotations/{own['id']}/", case, **nothing)
        time.sleep(1)

    team.finish_jobs("merging two relations", meanwhile=save)
    new |= old | {"formerly": [new["name"]]}
    person.call("PUT", "ontology/", "rename a relation", ontology=document)


def _document(team: Team) -> Any:
    return team.manager.read("ontology/", runs=1)["ontology"]


WALKS = (editing,)
