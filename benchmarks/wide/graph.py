"""Exploring and tidying the graph."""

import secrets

from annotator.models import Edit, Entity, Evidence, Ruling
from benchmarks.wide.building import TAG
from benchmarks.wide.clock import RUNS
from benchmarks.wide.team import Team


def _samples(team: Team) -> tuple[dict[str, Entity], list[Entity]]:
    """Entities of three sizes, and enough small ones to edit."""
    ranked = team.project.entities.filter(root=None).order_by("-degree", "key")
    sizes = {"20 facts": 20, "a hub of up to 5,000": 5000, "the largest hub": 10**9}
    small = list(ranked.filter(degree__range=(2, 3))[: 6 * RUNS])
    return {name: ranked.filter(degree__lte=most)[0] for name, most in sizes.items()}, small


def _a_piece_of(entity: Entity) -> int:
    return Evidence.objects.filter(head=entity).union(Evidence.objects.filter(tail=entity))[0].pk


def exploring(team: Team) -> None:
    person, (sized, (one, other, *_)) = team.reviewer, _samples(team)
    for query in ("", f"?tag={TAG}", "?relation=Owns", "?q=公司", "?q=none"):
        person.open(f"graph/{query}")
    person.open(f"graph/?q={one.name[1:]}", "part of one name")
    person.open(f"graph/find/?q={one.name[:2]}", "a name's beginning")
    for name, entity in sized.items():
        address = f"graph/entities/{entity.pk}/"
        person.open(address, name)
        person.open(f"{address}?depth=2", f"{name}, two steps")
        person.open(f"{address}?tag={TAG}", f"{name}, by tag")
        person.open(f"{address}split/", name)
        person.open(f"{address}merge/?other={one.pk}", name)
    person.open(f"graph/path/?from={one.pk}&to={other.pk}", "between two small ones")
    for query in ("", "?before=end", f"?tag={TAG}", "?relation=Owns", "?name=公司", "?name=none"):
        person.open(f"graph/facts/{query}")
    best = team.project.facts.filter(tail=sized["the largest hub"]).order_by("-sources")[0]
    person.open(f"graph/facts/{best.pk}/")
    hub, second = team.project.entities.order_by("-degree")[:2]
    person.open(f"graph/path/?from={hub.pk}&to={second.pk}&relation=Owns", "between two hubs")
    person.open(f"graph/facts/?entity={hub.pk}", "of the largest hub")
    person.open(f"graph/facts/?entity={hub.pk}&tag={TAG}", "of the largest hub, by tag")
    person.open("graph/duplicates/", "before a comparison")
    person.post("graph/duplicates/compare/")
    team.finish_jobs()
    for query in ("", "?name=公司", "?name=none"):
        person.open(f"graph/duplicates/{query}")
    person.open("graph/catching-up/")
    team.manager.open("graph/export/")
    for name in ("csv", "jsonl"):
        team.manager.begin_download(f"export/{name}/")
        team.manager.begin_download(f"exports/{name}/", api=True)


def tidying(team: Team) -> None:
    person, (sized, small) = team.reviewer, _samples(team)

    def undo() -> None:
        person.post(f"graph/edits/{Edit.objects.latest('id').pk}/undo/")

    hub = sized["the largest hub"]
    for one, other in zip(small[:RUNS], small[RUNS:], strict=False):
        address = f"graph/entities/{one.pk}/"
        person.post(f"{address}rename/", name=secrets.token_hex(4))
        undo()
        person.post(f"{address}aliases/", name=secrets.token_hex(4))
        person.post(f"graph/entities/{Entity.objects.latest('id').pk}/release/")
        person.post(f"{address}merge/", "two small ones", other=other.pk, keep=other.pk, warned="")
        undo()
        person.post(f"{address}merge/", "into the largest", other=hub.pk, keep=hub.pk, warned="")
        undo()
        person.post(f"{address}split/", name=secrets.token_hex(4), evidence=_a_piece_of(one))
        undo()
        person.post("graph/duplicates/", apart=f"{one.pk} {other.pk}")
        undo()
    for fact in team.project.facts.order_by("-id")[:RUNS]:
        person.post(f"graph/facts/{fact.pk}/retract/")
        person.post(f"graph/retractions/{Ruling.objects.latest('id').pk}/undo/")
    person.open("graph/edits/")
    person.post(
        f"graph/entities/{hub.pk}/merge/",
        "the largest",
        other=small[0].pk,
        keep=small[0].pk,
        warned="",
    )
    team.finish_jobs("merge the largest hub")
    undo()
    team.finish_jobs("undo that merge")


def reading_endpoints(team: Team) -> None:
    person, project, (sized, _) = team.reviewer, team.project, _samples(team)
    hub = sized["the largest hub"]
    for query in ("", "?name=公司", "?name=none", "?type=Product"):
        person.read(f"entities/{query}")
    person.read(f"entities/?after={project.entities.latest('id').pk - 100}", "the last ones")
    person.read(f"entities/{hub.pk}/")
    person.read("entities/duplicates/")
    person.read(f"paths/?start={sized['20 facts'].pk}&goal={hub.pk}", "to the largest hub")
    for query in ("?relation=Owns", f"?tag={TAG}", "?min_evidence=2", "?head_type=Product"):
        person.read(f"facts/{query}")
    person.read(f"facts/?entity={hub.pk}", "of the largest hub")
    person.read(f"facts/?after={project.facts.latest('id').pk - 100}", "the last ones")
    fact = person.read("facts/")["results"][0]["id"]
    for address in (f"facts/{fact}/", f"facts/{fact}/evidence/", "rulings/", "edits/"):
        person.read(address)


def tidying_endpoints(team: Team) -> None:
    person, (_, small) = team.reviewer, _samples(team)

    def edit_and_undo(address: str, **body: object) -> None:
        person.call("POST", address, **body)
        person.call("POST", f"edits/{Edit.objects.latest('id').pk}/undo/")

    for one, other in zip(small[2 * RUNS : 3 * RUNS], small[3 * RUNS :], strict=False):
        address = f"entities/{one.pk}/"
        edit_and_undo(f"{address}rename/", name=secrets.token_hex(4))
        edit_and_undo(f"{address}merge/", into=other.pk, despite_retractions=True)
        edit_and_undo(f"{address}split/", name=secrets.token_hex(4), evidence=[_a_piece_of(one)])
        edit_and_undo(f"{address}keep-apart/", other=other.pk)
        person.call("POST", f"{address}aliases/", name=secrets.token_hex(4))
        person.call("DELETE", f"aliases/{Entity.objects.latest('id').pk}/")
        head, tail = ({"name": end.name, "type": "Organization"} for end in (one, other))
        ruling = person.call("POST", "rulings/", head=head, relation="Owns", tail=tail, holds=True)
        person.call("POST", f"facts/{team.project.facts.latest('id').pk}/retract/")
        for pk in (Ruling.objects.latest("id").pk, ruling["id"]):
            person.call("DELETE", f"rulings/{pk}/")


WALKS = (exploring, tidying, reading_endpoints, tidying_endpoints)
