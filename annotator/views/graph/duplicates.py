from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from annotator.actions.graph import edits
from annotator.actions.graph.duplicates import merge_pairs, request_comparison
from annotator.models import Entity, Job, Member, Project, Role
from annotator.queries.graph import duplicates as likely
from annotator.queries.graph.entities import access_entity, edits_of
from annotator.queries.graph.lens import Lens, entities_by_id
from annotator.views.base import page_or_fragment, project_view
from annotator.views.graph.looking import Addresses, number, typed
from annotator.views.graph.tidying import side_by_side
from annotator.views.jobs import job_list
from annotator.views.paging import numbered, numbers

_A_PAGE = 30


@project_view(Role.REVIEWER, "GET", "POST")
def duplicates(request: HttpRequest, member: Member) -> HttpResponse:
    project, text = member.project, typed(request, "name")
    if request.method == "POST":
        return _decide(request, member)
    # Jobs first: once one is seen to have ended, its pairs are there to be read.
    jobs = job_list(project, [Job.Kind.DUPLICATES], 1)
    jobs["jobs"] = [job for job in jobs["jobs"] if job.state != Job.State.DONE]
    found = likely.duplicates(project, text)
    listed = numbered(request, found.pairs, _A_PAGE)
    entities = entities_by_id([pk for pair in listed for pk in pair[:2]])
    rows = [
        (
            pair,
            project.catalogue.types.by_id[entities[pair.entity].type_id],
            sorted((entities[pk] for pk in pair[:2]), key=lambda e: -e.degree),
        )
        for pair in listed
    ]
    just_done = edits_of(project).filter(pk=number(request, "edit"), undone=False)
    context = {"page": listed, "rows": rows, "name": text, "found": found, "just_done": just_done}
    return page_or_fragment(request, member, "graph/duplicates", **context, **jobs)


@project_view(Role.REVIEWER, "POST")
def compare(request: HttpRequest, member: Member) -> HttpResponse:
    request_comparison(member.project, member.user)
    return redirect("duplicates", member.project.slug)


def _decide(request: HttpRequest, member: Member) -> HttpResponse:
    """Each row's buttons, and its tick, give its pair as `kept other`."""
    project, user, edit = member.project, member.user, None
    if "apart" in request.POST:
        edit = edits.keep_apart(project, user, *reversed(_pair(project, request.POST["apart"])))
    elif "merge" in request.POST:
        kept, other = _pair(project, request.POST["merge"])
        try:
            edit = edits.merge(project, user, other, kept)
        except edits.RetractedError:
            return side_by_side(project, kept, other)
    elif pairs := [_pair(project, pair) for pair in request.POST.getlist("ticked")[:_A_PAGE]]:
        merged = merge_pairs(project, user, pairs)
        message = _("Pairs merged: %(merged)s of %(ticked)s. Each can be undone under Edits.")
        messages.success(request, message % {"merged": len(merged), "ticked": len(pairs)})
    else:
        messages.warning(request, _("Tick the pairs to merge."))
    query = Addresses(Lens(project)).query(
        name=typed(request, "name"), page=number(request, "page"), edit=edit and edit.pk
    )
    return redirect(reverse("duplicates", args=[project.slug]) + query)


def _pair(project: Project, given: str) -> tuple[Entity, Entity]:
    if len(ids := numbers(given.split())) != 2:
        raise BadRequest("pair")
    return access_entity(project, ids[0]), access_entity(project, ids[1])
