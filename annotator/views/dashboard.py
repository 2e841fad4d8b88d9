from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _

from annotator.models import Job, Member, Project, Role
from annotator.queries.adjudication import disputes_for
from annotator.queries.labelling import open_flags
from annotator.queries.queue import has_work
from annotator.queries.review.history import pace, second_looks
from annotator.queries.review.queue import has_unread_passages
from annotator.queries.review.unreviewed import sample_to_judge
from annotator.queries.status import Status, status
from annotator.queries.training import training_is_due
from annotator.views.base import page_or_fragment, project_view
from annotator.views.jobs import job_list


class Step(NamedTuple):
    view: str
    action: str
    reason: str
    query: str = ""


@project_view(Role.ANNOTATOR)
def dashboard(request: HttpRequest, member: Member) -> HttpResponse:
    counts = status(member.project)
    jobs = job_list(member.project, Job.MODEL_KINDS, 2) if member.reviews else {}
    steps = list(_steps(member, counts))
    left = _review_left(member, counts)
    return page_or_fragment(
        request, member, "projects/dashboard", status=counts, steps=steps, left=left, **jobs
    )


def _review_left(member: Member, counts: Status) -> dict[str, object] | None:
    if not (member.reviews and counts.proposals_pending):
        return None
    found = pace(member.project)
    minutes = counts.proposals_pending * found.seconds / 60
    return {"pace": found, "hours": minutes / 60, "minutes": max(1, round(minutes))}


def _steps(member: Member, counts: Status) -> Iterator[Step]:
    """What this person can usefully do now, the most useful first."""
    project, user = member.project, member.user
    has_model = member.manages and project.versions.filter(active=True).exists()
    if member.manages and not counts.passages:
        yield Step("imports", _("Import text"), _("Everything starts from your documents."))
    short_handed = (
        member.manages and counts.unlabelled and project.members.count() < project.annotators
    )
    members = Step(
        "members", _("Add members"), _("Each passage needs %s annotators.") % project.annotators
    )
    if short_handed and not has_model:
        yield members
    if member.reviews and (disputes := disputes_for(project, user).count()):
        yield Step("adjudicate", _("Adjudicate"), _("Disputes waiting for you: %s.") % disputes)
    if member.manages:
        yield from _feeding_the_models(project, counts, has_model)
    if member.reviews:
        if drawn := sample_to_judge(project):
            reason = _("Proposals of a random sample waiting: %s.") % drawn
            yield Step("review_facts", _("Judge the sample"), reason, "?sample=1")
        if counts.proposals_pending:
            reason = _("Proposals waiting: %s.") % counts.proposals_pending
            yield Step("review", _("Review proposals"), reason)
        if disputed := second_looks(project).count():
            reason = _("Settled passages that the model disputes: %s.") % disputed
            yield Step("second_looks", _("Take a second look"), reason)
        if flags := open_flags(project).count():
            yield Step("flags", _("Read the flags"), _("Annotators' comments waiting: %s.") % flags)
    if short_handed and has_model:  # review needs nobody else
        yield members
    if project.catalogue.types and has_work(project, user):
        yield Step("label", _("Label passages"), _("Passages are waiting for you."))
    if member.reviews and counts.facts:
        yield Step("graph", _("See the graph"), _("Facts approved so far: %s.") % counts.facts)


def _feeding_the_models(project: Project, counts: Status, has_model: bool) -> Iterator[Step]:
    if training_is_due(project):
        yield Step("models", _("Train the models"), _("There is new work to learn from."))
    elif has_model and not (
        counts.proposals_pending or project.jobs.filter(state__in=Job.UNFINISHED).exists()
    ):
        if has_unread_passages(project):
            yield Step(
                "models", _("Find more proposals"), _("The models have not read all the text.")
            )
        else:
            yield Step(
                "imports", _("Import text"), _("The models have read all the text there is.")
            )
