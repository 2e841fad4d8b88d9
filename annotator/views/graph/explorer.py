from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from annotator.models import Entity, Member, Project, Role
from annotator.queries.graph import entities as queries
from annotator.queries.graph.bundles import bundles
from annotator.queries.graph.facts import listed_facts, retractions_about
from annotator.queries.graph.lens import Arc, Bundle, Lens, Scene, entities_by_id
from annotator.queries.graph.names import search
from annotator.queries.graph.neighbourhood import neighbourhood
from annotator.queries.graph.overview import overview
from annotator.queries.graph.paths import LONGEST_PATH, shortest_paths
from annotator.queries.stretches import first_rows
from annotator.views.base import from_htmx, page, page_or_fragment, project_view
from annotator.views.graph.facts import fact_rows
from annotator.views.graph.looking import (
    Addresses,
    direction_of,
    entities_in,
    filters,
    lens_of,
    number,
    typed,
)
from annotator.views.graph.picture import as_file, picture_of, wants_a_file

_IN_A_LIST = 10


@project_view(Role.REVIEWER)
def graph(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    if text := typed(request):
        return page(request, member, "graph/search", search=text, hits=_hits(project, text, 50))
    lens, catalogue = lens_of(request, project), project.catalogue
    found = overview(lens)
    picture = picture_of(lens, found.scene)
    if picture and wants_a_file(request):
        return as_file(picture, project.slug)
    return page_or_fragment(
        request,
        member,
        "graph/graph",
        picture=picture,
        by_type=_largest_first(found.entities_by_type, catalogue.types.by_id),
        by_relation=_largest_first(found.facts_by_relation, catalogue.relations.by_id),
        entities=sum(found.entities_by_type.values()),
        facts=sum(found.facts_by_relation.values()),
        best=[(e, catalogue.types.by_id[e.type_id], n) for e, n in found.best_connected],
        is_part=found.is_part,
        rows=fact_rows(lens, first_rows(listed_facts(lens, None, ""), _IN_A_LIST)),
        **filters(lens),
    )


@project_view(Role.REVIEWER)
def find(request: HttpRequest, member: Member) -> HttpResponse:
    """While someone types. With `field`, the names are buttons that fill it in."""
    text = typed(request)
    hits = _hits(member.project, text, _IN_A_LIST, number(request, "of_type") or None)
    return page(
        request, member, "graph/hits", search=text, hits=hits, field=typed(request, "field")
    )


@project_view(Role.REVIEWER)
def entity(request: HttpRequest, member: Member, entity_id: int) -> HttpResponseBase:
    project = member.project
    centre = queries.access_entity(project, entity_id)
    lens = lens_of(request, project)
    to = Addresses(lens)
    if centre.pk != entity_id and not from_htmx(request):
        return redirect(to.entity(centre.pk, edit=number(request, "edit")))
    depth = min(max(1, number(request, "depth")), 3)
    opened = [found.pk for found in entities_in(request, project, "open") if found != centre]
    scene = neighbourhood(lens, centre.pk, depth, opened)
    opened = [pk for pk in opened if pk in scene.entities]
    chosen = scene.entities.get(number(request, "at"), centre)

    def address(open_ones: Sequence[int], at: int | None) -> str:
        view = {"direction": direction_of(lens.leaving), "depth": depth if depth > 1 else None}
        return to.entity(centre.pk, **view, open=open_ones, at=at)

    picture = picture_of(
        lens, scene, lambda pk: address(opened + [pk] * (pk not in (*opened, centre.pk)), pk)
    )
    if picture and wants_a_file(request):
        return as_file(picture, centre.name)
    context = {
        "entity": centre,
        "type": project.catalogue.types.by_id[centre.type_id],
        "picture": picture,
        "is_full": scene.is_full,
        "depth": depth,
        "opened": opened,
        "chosen": chosen,
        "chosen_key": str(chosen.pk) if chosen != centre else "",
        "chosen_type": project.catalogue.types.by_id[chosen.type_id],
        "folded": address([pk for pk in opened if pk != chosen.pk], None),
        "groups": _groups(lens, scene.bundles.get(chosen.pk) or bundles(lens, [chosen.pk])),
        **filters(lens),
    }
    if not from_htmx(request):
        context |= _history(request, project, centre)
    return page_or_fragment(request, member, "graph/entity", **context)


@project_view(Role.REVIEWER)
def path(request: HttpRequest, member: Member) -> HttpResponseBase:
    project = member.project
    lens = lens_of(request, project)
    start, goal = (
        next(reversed(entities_in(request, project, end)), None) for end in ("from", "to")
    )
    context: dict[str, Any] = {"start": start, "goal": goal, "longest": LONGEST_PATH}
    context["avoided"] = [
        (found, [pk for pk in lens.avoided if pk != found.pk])
        for found in entities_in(request, project, "avoid")
    ]
    if start and goal and start != goal:
        context["thorough"] = thorough = "thorough" in request.GET
        found, context["gave_up"] = shortest_paths(lens, start.pk, goal.pk, thorough)
        walks = [_walk(start.pk, arcs) for arcs in found]
        columns = {pk: step for walk in walks for step, pk in enumerate(walk)}
        scene = Scene(
            entities_by_id(list(columns)), list(dict.fromkeys(a for arcs in found for a in arcs))
        )
        context["picture"] = picture = picture_of(lens, scene, columns=columns)
        if picture and wants_a_file(request):
            return as_file(picture, f"{start.name}-{goal.name}")
        relations = project.catalogue.relations.by_id
        context["paths"] = [
            [
                (
                    arc,
                    relations[arc.relation],
                    arc.tail == pk,
                    scene.entities[pk],
                    [*lens.avoided, pk],
                )
                for arc, pk in zip(arcs, walk[1:], strict=True)
            ]
            for arcs, walk in zip(found, walks, strict=True)
        ]
    return page(request, member, "graph/path", **context, **filters(lens))


def _walk(start: int, arcs: Sequence[Arc]) -> list[int]:
    walk = [start]
    for arc in arcs:
        walk.append(arc.beyond(walk[-1]))
    return walk


def _hits(project: Project, text: str, most: int, type_id: int | None = None) -> list[Any]:
    types = project.catalogue.types.by_id
    return [(*hit, types[hit.entity.type_id]) for hit in search(project, text, most, type_id)]


def _largest_first(counts: dict[int, int], terms: dict[int, Any]) -> list[tuple[Any, int]]:
    return [(terms[pk], counts[pk]) for pk in sorted(counts, key=lambda pk: (-counts[pk], pk))]


def _groups(lens: Lens, found: Sequence[Bundle]) -> list[dict[str, Any]]:
    catalogue, to = lens.project.catalogue, Addresses(lens)
    others = entities_by_id([arc.beyond(b.entity) for b in found for arc in b.arcs])
    return [
        {
            "bundle": bundle,
            "relation": catalogue.relations.by_id[bundle.relation],
            "address": to.bundle(bundle),
            "facts": [
                (
                    other.name,
                    catalogue.types.by_id[other.type_id],
                    to.entity(other.pk),
                    to.fact(arc.id),
                    arc.evidence,
                )
                for arc in bundle.arcs
                for other in [others[arc.beyond(bundle.entity)]]
            ],
        }
        for bundle in found
    ]


def _history(request: HttpRequest, project: Project, centre: Entity) -> dict[str, Any]:
    edits = list(queries.edits_of(project, centre)[:_IN_A_LIST])
    relations = project.catalogue.relations.by_id
    retracted = [(r, relations[r.relation_id]) for r in retractions_about(project, centre)[:50]]
    return {
        "aliases": queries.aliases_of(centre),
        "edits": edits,
        "retracted": retracted,
        "just_done": [e for e in edits if e.pk == number(request, "edit") and not e.undone],
        "just_retracted": [row for row in retracted if row[0].pk == number(request, "retracted")],
    }
