"""What the span editor and the read-only passage view get from the server."""

from functools import lru_cache

import msgspec
from django.http import HttpRequest
from django.utils.translation import get_language

from annotator.models import Member, Passage, Project
from extraction.types import Labels
from ontology.catalogue import Catalogue
from ontology.labels import pack, parse
from ontology.models import Term


def passage_state(project: Project, passage: Passage, labels: Labels, **more: object) -> str:
    catalogue = project.catalogue
    state = {
        "text": passage.text,
        "labels": pack(labels, catalogue),
        "ontology": _ontology(catalogue, get_language()),
    }
    return msgspec.json.encode(state | more).decode()


def draft_shelf(member: Member, kind: str) -> str:
    """Keeps apart the drafts of people who share a browser, and of sites that share an address."""
    return f"{kind}:{member.user.pk}:{member.project.created_at.timestamp()}"


def posted_labels(request: HttpRequest, project: Project, name: str = "labels") -> Labels:
    return parse(request.POST.get(name, ""), project.catalogue)


@lru_cache(maxsize=64)
def _ontology(catalogue: Catalogue, language: str) -> msgspec.Raw:
    # Every id, since a draft may hold one that has been merged or deleted since.
    def shown(pk: int, term: Term) -> dict[str, object]:
        offered = pk == term.pk and not term.retired
        looks = {"label": term.label, "colour": term.colour, "key": term.key * offered}
        return {"id": pk, "offered": offered, **looks}

    relations = catalogue.relations.by_id.items()
    ontology = {
        "types": [shown(pk, term) for pk, term in catalogue.types.by_id.items()],
        "relations": [shown(pk, term) | {"symmetric": term.symmetric} for pk, term in relations],
        "pairs": catalogue.pair_ids,
    }
    return msgspec.Raw(msgspec.json.encode(ontology))
