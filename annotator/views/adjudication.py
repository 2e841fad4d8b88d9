from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_htmx.http import push_url

from annotator.actions import adjudication as actions
from annotator.actions.base import writing
from annotator.models import Member, Passage, Project, Role
from annotator.queries.adjudication import (
    Opinion,
    access_compared_passage,
    disputes_for,
    opinions,
    opinions_for,
)
from annotator.queries.corpus import neighbours
from annotator.queries.labelling import access_flag, open_flags
from annotator.views.base import page, page_of, posted_number, project_view, put_off
from annotator.views.editor import draft_shelf, passage_state, posted_labels
from extraction.differences import Kind, differences, shared
from extraction.types import Labels
from ontology.labels import pack

_PUT_OFF = "disputes_put_off"
_KINDS: dict[Kind, object] = {
    "boundary": gettext_lazy("Boundary"),
    "type": gettext_lazy("Type"),
    "relation": gettext_lazy("Relation"),
    "direction": gettext_lazy("Direction"),
    "missed": gettext_lazy("Missed"),
}


@project_view(Role.REVIEWER)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    request.session.pop(_PUT_OFF, None)
    if passage := actions.take_dispute(member.project, member.user):
        return redirect("dispute", member.project.slug, passage.pk)
    return page(request, member, "adjudication/adjudicate", **_editor(member, None))


@project_view(Role.REVIEWER, "GET", "POST")
def dispute(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    project = member.project
    passage = access_compared_passage(project, passage_id)
    if request.method == "POST":
        labels = None if "set_aside" in request.POST else posted_labels(request, project)
        revision = posted_number(request, "revision")
        with writing(project):
            actions.adjudicate(project, member.user, passage, labels, revision)
            return _move_on(request, member, saved=passage)
    if not disputes_for(project, member.user).filter(pk=passage.pk).exists():
        return redirect("comparison", project.slug, passage.pk)
    return page(request, member, "adjudication/adjudicate", **_editor(member, passage))


@project_view(Role.REVIEWER, "POST")
def later(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    put_off(request, _PUT_OFF, access_compared_passage(member.project, passage_id).pk)
    return _move_on(request, member)


@project_view(Role.REVIEWER, "GET", "POST")
def comparison(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    project = member.project
    passage = access_compared_passage(project, passage_id)
    if request.method == "POST":
        actions.send_to_adjudication(project, member.user, passage)
        return redirect("dispute", project.slug, passage.pk)
    is_mine = disputes_for(project, member.user).filter(pk=passage.pk).exists()
    given = opinions_for(project, member.user, passage)
    common = shared([opinion.labels for opinion in given])
    views = []
    for opinion in given:
        apart = pack(Labels.of(opinion.labels.triples - common.triples), project.catalogue)
        views.append(
            (_name(opinion), passage_state(project, passage, opinion.labels, marked=apart))
        )
    return page(
        request,
        member,
        "adjudication/comparison",
        passage=passage,
        views=views,
        is_mine=is_mine,
    )


@project_view(Role.REVIEWER)
def flags(request: HttpRequest, member: Member) -> HttpResponse:
    listed = page_of(request, open_flags(member.project))
    return page(request, member, "adjudication/flags", page=listed)


@project_view(Role.REVIEWER, "POST")
def resolve_flag(request: HttpRequest, member: Member, flag_id: int) -> HttpResponse:
    project = member.project
    flag, adjudicate = access_flag(project, flag_id), "adjudicate" in request.POST
    actions.resolve_flag(project, member.user, flag, adjudicate=adjudicate)
    if adjudicate:
        return redirect("dispute", project.slug, flag.passage_id)
    return redirect("flags", project.slug)


def _move_on(request: HttpRequest, member: Member, **context: Any) -> HttpResponse:
    slug = member.project.slug
    passage = actions.take_dispute(member.project, member.user, request.session.get(_PUT_OFF, ()))
    address = reverse("adjudicate", args=[slug])
    if passage:
        address = reverse("dispute", args=[slug, passage.pk])
    context |= _editor(member, passage)
    return push_url(page(request, member, "adjudication/adjudicate_work", **context), address)


def _editor(member: Member, passage: Passage | None) -> dict[str, Any]:
    project = member.project
    waiting = disputes_for(project, member.user).count()
    if passage is None:
        disputed = project.passages.filter(state=Passage.State.DISPUTED).count()
        return {"waiting": waiting, "for_others": disputed - waiting}
    given = opinions(project, passage)
    state = passage_state(
        project,
        passage,
        shared([opinion.labels for opinion in given]),
        revision=passage.revision,
        differences=_differences(project, given),
    )
    return {
        "passage": passage,
        "state": state,
        "around": neighbours(passage),
        "waiting": waiting,
        "shelf": draft_shelf(member, "dispute"),
        "unlabelled": not given,
        "flags": passage.flags.select_related("author").order_by("id"),
    }


def _differences(project: Project, given: list[Opinion]) -> list[dict[str, object]]:
    def names(people: Any) -> str:
        return ", ".join(_name(given[person]) for person in sorted(people))

    return [
        {
            "kinds": " + ".join(str(_KINDS[kind]) for kind in difference.kinds),
            "options": [
                {
                    "who": names(option.holders),
                    "labels": pack(Labels.of(option.triples, option.mentions), project.catalogue),
                }
                for option in difference.options
            ],
            "without": names(
                set(range(len(given))).difference(*(o.holders for o in difference.options))
            ),
        }
        for difference in differences([opinion.labels for opinion in given])
    ]


def _name(opinion: Opinion) -> str:
    return opinion.author.username if opinion.author else _("The standing answer")
