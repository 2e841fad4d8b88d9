from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError
from annotator.actions.graph import edits as actions
from annotator.actions.graph import undoing
from annotator.models import Edit, Entity, Member, Project, Role
from annotator.queries.graph.entities import (
    access_edit,
    access_entity,
    access_name,
    aliases_of,
    edits_of,
)
from annotator.queries.graph.facts import evidence_about, strongest_facts
from annotator.queries.graph.lens import Lens
from annotator.queries.graph.merges import lost_by_merging
from annotator.queries.jobs import catching_up
from annotator.views.base import back, page, page_of, posted_number, project_view
from annotator.views.graph.facts import fact_rows, terms_of
from annotator.views.graph.looking import (
    Addresses,
    entities_in,
    filters,
    lens_of,
)
from annotator.views.paging import numbers
from annotator.views.quotes import quoted

_TO_TICK = 100  # pieces of evidence on a page


@project_view(Role.REVIEWER, "POST")
def rename(request: HttpRequest, member: Member, entity_id: int) -> HttpResponse:
    return _name(request, member, entity_id, actions.rename)


@project_view(Role.REVIEWER, "POST")
def add_alias(request: HttpRequest, member: Member, entity_id: int) -> HttpResponse:
    return _name(request, member, entity_id, actions.add_alias)


@project_view(Role.REVIEWER, "POST")
def remove_alias(request: HttpRequest, member: Member, entity_id: int) -> HttpResponse:
    alias = access_name(member.project, entity_id)
    return _done(actions.remove_alias(member.project, member.user, alias))


@project_view(Role.REVIEWER, "GET", "POST")
def merge(request: HttpRequest, member: Member, entity_id: int) -> HttpResponse:
    project = member.project
    entity = access_entity(project, entity_id)
    if request.method == "POST":
        return _merge(request, member, entity)
    other = next((e for e in entities_in(request, project, "other") if e != entity), None)
    context: dict[str, Any] = {
        "entity": entity,
        "type": project.catalogue.types.by_id[entity.type_id],
    }
    if other and other.type_id == entity.type_id:
        lens = Lens(project)
        context["other"] = other
        context["sides"] = [
            (side, aliases_of(side), fact_rows(lens, strongest_facts(lens, side, 4)))
            for side in sorted((other, entity), key=lambda side: -side.degree)
        ]
        context["lost"] = [terms_of(project, f) for f in lost_by_merging(project, entity, other)]
    return page(request, member, "graph/merge", **context)


@project_view(Role.REVIEWER, "GET", "POST")
def split(request: HttpRequest, member: Member, entity_id: int) -> HttpResponse:
    project = member.project
    entity = access_entity(project, entity_id)
    name, ticked, error = _("%s (2)") % entity.name, [], None
    if request.method == "POST":
        name, ticked = request.POST.get("name", ""), numbers(request.POST.getlist("evidence"))
        try:
            return _done(actions.split(project, member.user, entity, ticked, name))
        except RefusedError as refusal:  # shown here, so that the ticks are not lost
            error = refusal
    lens = lens_of(request, project)
    listed = page_of(request, evidence_about(entity, lens.choice), size=_TO_TICK)
    rows = [
        {"evidence": e, "quote": quoted(e), **terms_of(project, e.fact)} for e in listed if e.fact
    ]
    context = {"entity": entity, "name": name, "ticked": ticked, "error": error}
    return page(request, member, "graph/split", page=listed, rows=rows, **context, **filters(lens))


@project_view(Role.REVIEWER)
def catch_up(request: HttpRequest, member: Member) -> HttpResponse:
    job = catching_up(member.project).first()
    return page(request, member, "graph/catching_up", catching_up=job, has_caught_up=True)


@project_view(Role.REVIEWER)
def edits(request: HttpRequest, member: Member) -> HttpResponse:
    return page(request, member, "graph/edits", page=page_of(request, edits_of(member.project)))


@project_view(Role.REVIEWER, "POST")
def undo(request: HttpRequest, member: Member, edit_id: int) -> HttpResponse:
    undoing.undo(member.project, member.user, access_edit(member.project, edit_id))
    messages.success(request, _("The edit is undone."))
    return back(request, member)


def _name(request: HttpRequest, member: Member, entity_id: int, action: Any) -> HttpResponse:
    entity = access_entity(member.project, entity_id)
    try:
        return _done(action(member.project, member.user, entity, request.POST.get("name", "")))
    except actions.NameTakenError as taken:
        messages.warning(request, str(taken))
        return side_by_side(member.project, entity, taken.owner)


def _merge(request: HttpRequest, member: Member, entity: Entity) -> HttpResponse:
    other = access_entity(member.project, posted_number(request, "other"))
    if posted_number(request, "keep") == entity.pk:
        entity, other = other, entity
    try:
        return _done(
            actions.merge(member.project, member.user, entity, other, "warned" in request.POST)
        )
    except actions.RetractedError:
        return side_by_side(member.project, entity, other)


def side_by_side(project: Project, entity: Entity, other: Entity) -> HttpResponse:
    return redirect(f"{reverse('merge', args=[project.slug, entity.pk])}?other={other.pk}")


def _done(edit: Edit) -> HttpResponse:
    return redirect(Addresses(Lens(edit.project)).entity(edit.entity_id, edit=edit.pk))
