"""Review by fact: one candidate, with the passages that seem to say it."""

from typing import Any

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django_htmx.http import reswap, retarget

from annotator.actions.base import writing
from annotator.actions.graph.rulings import withdraw_ruling
from annotator.actions.review import verdicts as actions
from annotator.actions.review.taking import take_fact
from annotator.actions.seats import hold, let_go
from annotator.models import Member, Proposal, Role
from annotator.queries.review.candidates import Candidate, access_passage, supports
from annotator.queries.review.history import access_verdict
from annotator.views.base import page, posted_number, project_view, put_off
from annotator.views.editor import posted_labels
from annotator.views.review.filters import Filters
from annotator.views.review.wording import scores, spelled, versions_by_id
from extraction.types import Labels
from ontology.labels import packed_json

_PUT_OFF = "facts_put_off"


@project_view(Role.REVIEWER, "GET", "POST")
def facts(request: HttpRequest, member: Member) -> HttpResponse:
    project, filters = member.project, Filters(request, member.project)
    if request.method == "GET":
        request.session.pop(_PUT_OFF, None)
        found = [] if filters.form.errors else _take(request, member, filters, None)
        return page(request, member, "review/facts", **_card(request, member, found, filters))
    shown = posted_number(request, "shown") if "shown" in request.POST else None
    with writing(project):
        saved = _judge(request, member)
        context = _card(request, member, _take(request, member, filters, shown), filters) | saved
    if shown is None:
        return page(request, member, "review/facts_work", **context)
    response = page(request, member, "review/fact_ahead", **context, shown=shown)
    return reswap(retarget(response, "closest .bench"), "outerHTML")


@project_view(Role.REVIEWER)
def ahead(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    filters = Filters(request, member.project)
    found = _take(request, member, filters, access_passage(member.project, passage_id).pk)
    return page(request, member, "review/fact_ahead", **_card(request, member, found, filters))


@project_view(Role.REVIEWER, "POST")
def undo(request: HttpRequest, member: Member, verdict_id: int) -> HttpResponse:
    project, user, filters = member.project, member.user, Filters(request, member.project)
    with writing(project):
        verdict = access_verdict(project, verdict_id)
        proposals = list(verdict.proposals.all())
        if "ruling" in request.POST:
            own = project.rulings.filter(pk=posted_number(request, "ruling"), reviewer=user)
            for ruling in own:
                withdraw_ruling(project, user, ruling)
        actions.withdraw(project, user, verdict)
        hold(project, user, verdict.passage_id)
        found = supports(project, proposals[0]) if proposals else []
        found = found or _take(request, member, filters, None)
    return page(request, member, "review/facts_work", **_card(request, member, found, filters))


def _judge(request: HttpRequest, member: Member) -> dict[str, Any]:
    project, choice = member.project, request.POST.get("choice")
    let_go(member.user, [posted_number(request, "lead")])
    if choice == "later":
        put_off(request, _PUT_OFF, posted_number(request, "claim"))
        return {}
    passage = access_passage(project, posted_number(request, "passage"))
    triples = posted_labels(request, project).triples
    if len(triples) != 1 or choice not in ("accept", "reject", "true", "false"):
        raise BadRequest
    [triple], ruling = triples, None
    if choice in ("true", "false"):
        verdict, ruling = actions.judge_fact(
            project, member.user, passage, triple, holds=choice == "true"
        )
    else:
        verdict = actions.judge(project, member.user, passage, triple, choice == "accept")
    return {"verdict": verdict, "ruling": ruling, "judged": spelled(project, passage.text, triple)}


def _take(
    request: HttpRequest, member: Member, filters: Filters, shown: int | None
) -> list[Candidate]:
    skipped = request.session.get(_PUT_OFF, ())
    return take_fact(member.project, member.user, filters.wanted, skipped, shown)


def _card(
    request: HttpRequest, member: Member, found: list[Candidate], filters: Filters
) -> dict[str, Any]:
    project = member.project
    context: dict[str, Any] = {"filters": filters, "by_fact": True}
    if not found:
        put_off_some = bool(request.session.get(_PUT_OFF))
        return context | {"has_model": project.versions.exists, "put_off": put_off_some}
    if filters.wanted.sample:  # the drawn passage alone is to be judged
        found = found[:1]
    versions = versions_by_id(project)
    shown = [
        {
            "passage": candidate.passage,
            "triple": spelled(project, candidate.passage.text, candidate.triple, whole=not number),
            "labels": packed_json(Labels.of([candidate.triple]), project.catalogue),
            "scores": scores(candidate, versions),
        }
        for number, candidate in enumerate(found)
    ]
    best = found[0].proposals[0]
    is_known = best.standing == Proposal.Standing.KNOWN
    return context | {"lead": shown[0], "others": shown[1:], "claim": best.claim, "known": is_known}
