from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRedirect, push_url, reswap, retarget

from annotator.actions import labelling as actions
from annotator.actions.base import one_commit, writing
from annotator.models import Annotation, Member, Passage, Role
from annotator.queries.corpus import neighbours
from annotator.queries.labelling import access_annotation, own_work
from annotator.views.base import page, page_of, posted_number, project_view
from annotator.views.editor import draft_shelf, passage_state, posted_labels
from extraction.types import Labels
from ontology.labels import pack, unpack


@project_view(Role.ANNOTATOR)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if project.catalogue.types and (claimed := actions.claim(project, member.user)):
        # Its own address brings a reload back to this passage and its draft.
        return redirect("annotation", project.slug, claimed.pk)
    return page(request, member, "labelling/label", **_editor(member, None))


@project_view(Role.ANNOTATOR, "GET", "POST")
def annotation(request: HttpRequest, member: Member, annotation_id: int) -> HttpResponse:
    project = member.project
    if request.method == "GET":
        own = access_annotation(project, member.user, annotation_id)
        return page(request, member, "labelling/label", **_editor(member, own))
    labels, revision = posted_labels(request, project), posted_number(request, "revision")
    if "from_list" in request.GET:
        actions.submit(project, member.user, annotation_id, labels, revision)
        messages.success(request, _("Saved."))
        return HttpResponseClientRedirect(reverse("work", args=[project.slug]))
    # The page may have moved on already, to a passage that it had fetched ahead.
    shown = posted_number(request, "shown") if "shown" in request.POST else None
    with one_commit(project):
        with writing(project):
            saved = actions.submit(project, member.user, annotation_id, labels, revision)
            claimed = actions.claim(project, member.user, shown)
        following = _editor(member, claimed)
    if shown is None:
        return _move_on(request, member, following, saved=saved)
    response = page(request, member, "labelling/ahead", **following, saved=saved, shown=shown)
    return reswap(retarget(response, "closest span-editor"), "outerHTML")


@project_view(Role.ANNOTATOR)
def ahead(request: HttpRequest, member: Member, annotation_id: int) -> HttpResponse:
    shown = access_annotation(member.project, member.user, annotation_id)
    following = actions.claim(member.project, member.user, shown.pk)
    return page(request, member, "labelling/ahead", **_editor(member, following))


@project_view(Role.ANNOTATOR, "POST")
def skip(request: HttpRequest, member: Member, annotation_id: int) -> HttpResponse:
    project = member.project
    actions.skip(project, access_annotation(project, member.user, annotation_id), _comment(request))
    return _move_on(request, member, _editor(member, actions.claim(project, member.user)))


@project_view(Role.ANNOTATOR, "POST")
def flag(request: HttpRequest, member: Member, annotation_id: int) -> HttpResponse:
    own = access_annotation(member.project, member.user, annotation_id)
    actions.flag(member.project, own, _comment(request))
    return page(request, member, "labelling/flagged")


@project_view(Role.ANNOTATOR)
def work(request: HttpRequest, member: Member) -> HttpResponse:
    own = own_work(member.project, member.user)
    only_disputes = "disputes" in request.GET
    if only_disputes:
        own = own.filter(passage__answer_origin=Passage.Origin.ADJUDICATION)
    listed = page_of(request, own)
    return page(request, member, "labelling/work", page=listed, only_disputes=only_disputes)


@project_view(Role.ANNOTATOR)
def outcome(request: HttpRequest, member: Member, annotation_id: int) -> HttpResponse:
    """One's own labels beside the answer. The other annotators' stay out of sight."""
    project = member.project
    own = access_annotation(project, member.user, annotation_id)
    passage = own.passage
    if own.labels is None or passage.answer is None:
        raise Http404
    mine, answer = unpack(own.labels, project.catalogue), passage.answer_labels(project)

    def state(labels: Labels, other: Labels) -> str:
        apart = Labels.of(labels.triples - other.triples)
        return passage_state(project, passage, labels, marked=pack(apart, project.catalogue))

    return page(
        request,
        member,
        "labelling/outcome",
        annotation=own,
        passage=passage,
        mine=state(mine, answer),
        answer=state(answer, mine),
    )


def _editor(member: Member, own: Annotation | None) -> dict[str, Any]:
    shelf = draft_shelf(member, "annotation")
    if own is None:
        return {"shelf": shelf}
    project, passage, catalogue = member.project, own.passage, member.project.catalogue
    known, proposed = actions.offer_suggestions(project, own)
    state = passage_state(
        project,
        passage,
        unpack(own.labels, catalogue),
        revision=own.revision,
        known=pack(Labels.of((), known), catalogue),
        proposed=pack(Labels.of(proposed), catalogue),
    )
    return {
        "annotation": own,
        "passage": passage,
        "state": state,
        "around": neighbours(passage),
        "shelf": shelf,
    }


def _move_on(
    request: HttpRequest, member: Member, editor: dict[str, Any], **context: Any
) -> HttpResponse:
    slug = member.project.slug
    address = reverse("label", args=[slug])
    if "annotation" in editor:
        address = reverse("annotation", args=[slug, editor["annotation"].pk])
    # Only from the second passage on, so that a mere look at the page takes one claim.
    response = page(request, member, "labelling/label_work", **editor, **context, read_ahead=True)
    return push_url(response, address)


def _comment(request: HttpRequest) -> str:
    """A ready-made reason, what was typed, or both."""
    return " ".join(filter(None, request.POST.getlist("comment")))
