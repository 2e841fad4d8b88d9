"""Looking back: verdicts, rulings, and settled passages that a model disputes."""

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from annotator.actions.adjudication import dismiss_second_look
from annotator.actions.graph.rulings import withdraw_ruling
from annotator.actions.review import verdicts as actions
from annotator.actions.training.requests import request_second_look
from annotator.models import Job, Member, ModelKind, Role
from annotator.queries.review import history
from annotator.queries.training import active_version
from annotator.views.base import back, page, page_of, page_or_fragment, project_view
from annotator.views.jobs import job_list
from annotator.views.review.wording import spelled
from extraction.types import Triple


@project_view(Role.REVIEWER)
def verdicts(request: HttpRequest, member: Member) -> HttpResponse:
    project, found = member.project, history.verdicts(member.project)
    search, outcome = request.GET.get("q", "").replace("\0", "")[:200], request.GET.get("outcome")
    if "mine" in request.GET:
        found = found.filter(reviewer=member.user)
    if outcome in ("accepted", "rejected"):
        found = found.filter(accepted=outcome == "accepted")
    if search:
        found = found.filter(passage__text__icontains=search)
    listed = page_of(request, found, project.verdicts.all())
    rows = [(v, spelled(project, v.passage.text, v.triple(project.catalogue))) for v in listed]
    return page(request, member, "review/verdicts", page=listed, rows=rows, search=search)


@project_view(Role.REVIEWER, "POST")
def change_verdict(request: HttpRequest, member: Member, verdict_id: int) -> HttpResponse:
    project, choice = member.project, request.POST.get("choice")
    verdict = history.access_verdict(project, verdict_id)
    if choice == "withdraw":
        actions.withdraw(project, member.user, verdict)
    elif choice in ("accept", "reject"):
        actions.change_verdict(project, member.user, verdict, choice == "accept")
    else:
        raise BadRequest
    messages.success(request, _("Saved. The graph has followed."))
    return back(request, member)


@project_view(Role.REVIEWER)
def rulings(request: HttpRequest, member: Member) -> HttpResponse:
    listed = page_of(request, history.rulings(member.project))
    relations = member.project.catalogue.relations.by_id
    rows = [
        (r, {"head": r.head.name, "relation": relations[r.relation_id], "tail": r.tail.name})
        for r in listed
    ]
    return page(request, member, "review/rulings", page=listed, rows=rows)


@project_view(Role.REVIEWER, "POST")
def take_back_ruling(request: HttpRequest, member: Member, ruling_id: int) -> HttpResponse:
    withdraw_ruling(member.project, member.user, history.access_ruling(member.project, ruling_id))
    messages.success(request, _("Saved. The graph has followed."))
    return back(request, member)


@project_view(Role.REVIEWER, "GET", "POST")
def second_looks(request: HttpRequest, member: Member) -> HttpResponse:
    project = member.project
    if request.method == "POST":
        request_second_look(project, member.user)
        return back(request, member)
    jobs = job_list(project, [Job.Kind.SECOND_LOOK], 1)
    listed = page_of(request, history.second_looks(project))
    rows = [
        (
            look,
            [
                (spelled(project, look.passage.text, Triple.read(t)), *rest)
                for t, *rest in look.disputes
            ],
        )
        for look in listed
    ]
    has_model = active_version(project, ModelKind.JOINT) is not None
    return page_or_fragment(
        request, member, "review/second_looks", page=listed, rows=rows, has_model=has_model, **jobs
    )


@project_view(Role.REVIEWER, "POST")
def dismiss(request: HttpRequest, member: Member, look_id: int) -> HttpResponse:
    project = member.project
    dismiss_second_look(project, member.user, history.access_second_look(project, look_id))
    return back(request, member)
