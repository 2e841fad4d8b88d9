"""The explorer keeps all its state in the address, so any view can be shared or come back to."""

from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from annotator.models import Entity, Project
from annotator.queries.graph.choice import Choice, tag_names
from annotator.queries.graph.lens import LEAVING, Bundle, End, Lens
from annotator.queries.jobs import catching_up
from annotator.views.paging import numbers

_MOST_VALUES = 40
_DIRECTIONS = {end: direction for direction, end in LEAVING.items()}


def number(request: HttpRequest, name: str, default: int = 0) -> int:
    return next(iter(numbers(request.GET.getlist(name)[-1:])), default)


def typed(request: HttpRequest, name: str = "q") -> str:
    return request.GET.get(name, "").replace("\0", "").strip()[:200]


def entities_in(request: HttpRequest, project: Project, name: str) -> list[Entity]:
    """Each as the entity that stands for it now."""
    ids = numbers(request.GET.getlist(name))[:_MOST_VALUES]
    found = Entity.objects.select_related("root").in_bulk(ids)
    own = (found[pk] for pk in ids if pk in found and found[pk].project_id == project.pk)
    return list(dict.fromkeys(entity.root or entity for entity in own))


def lens_of(request: HttpRequest, project: Project) -> Lens:
    """What an old link names and the ontology no longer has is passed over."""
    relations = map(project.catalogue.relations.find, request.GET.getlist("relation"))
    types = map(project.catalogue.types.find, request.GET.getlist("type"))
    choice = Choice(
        tuple(term.pk for term in relations if term),
        min(max(1, number(request, "min_evidence")), 10**6),
        tuple(tag for tag in request.GET.getlist("tag")[:_MOST_VALUES] if tag and "\0" not in tag),
    )
    return Lens(
        project,
        choice,
        tuple(term.pk for term in types if term),
        LEAVING.get(request.GET.get("direction", "")),
        tuple(entity.pk for entity in entities_in(request, project, "avoid")),
    )


def filters(lens: Lens) -> dict[str, Any]:
    """The context of graph/filters.html."""
    catalogue, choice = lens.project.catalogue, lens.choice
    tags = sorted({*tag_names(lens.project), *choice.tags})
    return {
        "lens": lens,
        "catching_up": catching_up(lens.project).first(),
        "narrowing": Addresses(lens).query(),
        "relation_ticks": [
            (r.name, r.label, r.pk in choice.relations)
            for r in catalogue.relations
            if not r.negative
        ],
        "type_ticks": [(t.name, t.label, t.pk in lens.types) for t in catalogue.types],
        "tag_ticks": [(tag, tag, tag in choice.tags) for tag in tags],
    }


class Addresses:
    """Links that keep the filters. A picture has hundreds, so `reverse` runs once for each kind."""

    def __init__(self, lens: Lens) -> None:
        slug, catalogue, choice = lens.project.slug, lens.project.catalogue, lens.choice
        self._relations = catalogue.relations.by_id
        self._entity, self._fact = (reverse(v, args=[slug, 0])[:-2] for v in ("entity", "fact"))
        self._facts = reverse("facts", args=[slug])
        self._kept: dict[str, Any] = {
            "relation": [self._relations[pk].name for pk in choice.relations],
            "type": [catalogue.types.by_id[pk].name for pk in lens.types],
            "tag": choice.tags,
            "min_evidence": choice.least_evidence if choice.least_evidence > 1 else None,
        }
        self._plain = self.query()

    def query(self, **more: Any) -> str:
        values = {name: value for name, value in (self._kept | more).items() if value}
        return f"?{urlencode(values, doseq=True)}" if values else ""

    def entity(self, entity: int, **more: Any) -> str:
        return f"{self._entity}{entity}/{self.query(**more) if more else self._plain}"

    def fact(self, fact: int) -> str:
        return f"{self._fact}{fact}/"

    def bundle(self, bundle: Bundle) -> str:
        relation, direction = self._relations[bundle.relation].name, direction_of(bundle.end)
        return self._facts + self.query(
            entity=bundle.entity, relation=relation, direction=direction
        )


def direction_of(leaving: End | None) -> str:
    return _DIRECTIONS[leaving] if leaving else ""
