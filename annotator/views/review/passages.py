"""Review by passage, in the labelling editor."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django_htmx.http import push_url, reswap, retarget

from annotator.actions.base import ConflictError, writing
from annotator.actions.review import passages as actions
from annotator.actions.review.taking import take_passage
from annotator.actions.seats import hold, let_go
from annotator.models import Member, Passage, Proposal, Role
from annotator.queries.adjudication import standing_labels
from annotator.queries.corpus import neighbours
from annotator.queries.review.candidates import access_passage, is_reviewable, with_judged
from annotator.queries.review.queue import held_by_others, matching, unfinished
from annotator.views.base import page, posted_number, project_view, put_off
from annotator.views.editor import draft_shelf, passage_state, posted_labels
from annotator.views.review.filters import Filters
from annotator.views.review.wording import scores, versions_by_id
from extraction.types import Labels
from ontology.labels import pack, packed_json

_PUT_OFF = "reviews_put_off"


@project_view(Role.REVIEWER)
def start(request: HttpRequest, member: Member) -> HttpResponse:
    request.session.pop(_PUT_OFF, None)
    filters = Filters(request, member.project)
    found = (
        None if filters.form.errors else take_passage(member.project, member.user, filters.wanted)
    )
    if found:  # its own address brings a reload back to this passage and its draft
        return redirect(_address(member, found, filters))
    return page(request, member, "review/passages", **_editor(request, member, None, filters))


@project_view(Role.REVIEWER, "GET", "POST")
def passage(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    project, filters = member.project, Filters(request, member.project)
    found = access_passage(project, passage_id)
    if request.method == "GET":
        if not is_reviewable(found):
            is_open = found.state in Passage.UNDECIDED
            return redirect(
                *("review", project.slug) if is_open else ("comparison", project.slug, found.pk)
            )
        with writing(project):
            hold(project, member.user, found.pk)
        return page(request, member, "review/passages", **_editor(request, member, found, filters))

    # The page may have moved on already, to a passage that it had fetched ahead.
    shown = posted_number(request, "shown") if "shown" in request.POST else None
    with writing(project):  # one commit, and so one wait for the disk
        was_complete, rest = found.complete, _save(request, member, found)
        let_go(member.user, [found.pk])
        if not found.complete:
            put_off(request, _PUT_OFF, found.pk)
        following = _take(request, member, filters, shown)
    saved = {
        "saved": found,
        "rest": None
        if was_complete or not found.complete
        else packed_json(rest, project.catalogue),
    }
    context = _editor(request, member, following, filters) | saved
    if shown is None:
        return _show(request, member, context)
    response = page(request, member, "review/passage_ahead", **context, shown=shown)
    return reswap(retarget(response, "closest .bench"), "outerHTML")


@project_view(Role.REVIEWER, "POST")
def keep(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    """Saves the verdicts so far, while the reviewer stays. Answers with the new revision."""
    found = access_passage(member.project, passage_id)
    _save(request, member, found)
    return HttpResponse(str(found.revision), content_type="text/plain")


@project_view(Role.REVIEWER)
def ahead(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    filters = Filters(request, member.project)
    following = _take(request, member, filters, access_passage(member.project, passage_id).pk)
    return page(
        request, member, "review/passage_ahead", **_editor(request, member, following, filters)
    )


@project_view(Role.REVIEWER, "POST")
def back(request: HttpRequest, member: Member, passage_id: int) -> HttpResponse:
    """To the passage as it was just before the reviewer left it."""
    project = member.project
    found = access_passage(project, passage_id)
    with writing(project):
        if "rest" in request.POST:  # leaving it had completed it
            rest = posted_labels(request, project, "rest").triples
            actions.reopen(project, member.user, found, rest, posted_number(request, "revision"))
        elif not is_reviewable(found):
            raise ConflictError(_("This passage has left review while you had it open."))
        hold(project, member.user, found.pk)
    return _show(request, member, _editor(request, member, found, Filters(request, project)))


def _save(request: HttpRequest, member: Member, found: Passage) -> Labels:
    """Returns the proposals that were accepted by completing, and not one by one."""
    chosen, rest, rejected = (
        posted_labels(request, member.project, name) for name in ("labels", "rest", "rejected")
    )
    accepted = Labels(chosen.mentions | rest.mentions, chosen.triples | rest.triples)
    review = actions.Review(accepted, rejected.triples, "complete" in request.POST)
    revision = posted_number(request, "revision")
    actions.save_review(member.project, member.user, found, review, revision)
    return rest


def _take(
    request: HttpRequest, member: Member, filters: Filters, shown: int | None
) -> Passage | None:
    skipped = request.session.get(_PUT_OFF, ())
    return take_passage(member.project, member.user, filters.wanted, skipped, shown)


def _show(request: HttpRequest, member: Member, context: dict[str, Any]) -> HttpResponse:
    address = _address(member, context.get("passage"), context["filters"])
    return push_url(page(request, member, "review/passages_work", **context), address)


def _address(member: Member, found: Passage | None, filters: Filters) -> str:
    slug = member.project.slug
    if found is None:
        return reverse("review", args=[slug]) + filters.query
    return reverse("review_passage", args=[slug, found.pk]) + filters.query


def _editor(
    request: HttpRequest, member: Member, found: Passage | None, filters: Filters
) -> dict[str, Any]:
    project, catalogue = member.project, member.project.catalogue
    context: dict[str, Any] = {"filters": filters, "shelf": draft_shelf(member, "review")}
    if found is None:
        left, wanted = request.session.get(_PUT_OFF, ()), filters.wanted
        return context | {
            "has_model": project.versions.exists,
            "put_off": left
            and (wanted.unfinished or matching(project, wanted).filter(passage__in=left).exists),
            "has_unfinished": lambda: any(r.exists() for r in unfinished(project, filters.wanted)),
        }
    accepted, rejected = standing_labels(project, found)
    versions, proposed = versions_by_id(project), with_judged(project, found)
    # One that was accepted with other types is settled by that verdict.
    retyped = {t.place for t in accepted.triples} - {
        c.triple.place for c in proposed if c.triple in accepted.triples
    }
    proposals = [
        {
            "labels": pack(Labels.of([candidate.triple]), catalogue),
            "score": candidate.proposals[0].score,
            "scores": scores(candidate, versions),
            "known": candidate.proposals[0].standing == Proposal.Standing.KNOWN,
            "judged": candidate.proposals[0].verdict_id is not None,
        }
        for candidate in proposed
        if candidate.triple.place not in retyped
    ]
    places = {candidate.triple.place for candidate in proposed}
    proposals += [
        {"labels": pack(Labels.of([triple]), catalogue), "judged": True}
        for triple in sorted(rejected)
        if triple.place not in places
    ]
    state = passage_state(project, found, accepted, revision=found.revision, proposals=proposals)
    context["taken"] = found.pk in held_by_others(project, member.user)
    return context | {"passage": found, "state": state, "around": neighbours(found)}
