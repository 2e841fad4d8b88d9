"""A reviewer takes the next item, and holds its passage so that nobody else gets it."""

from collections.abc import Collection

from django.contrib.auth.models import User

from annotator.actions.base import writing
from annotator.actions.seats import hold, live_claims
from annotator.models import Passage, Project
from annotator.queries.review.candidates import Candidate, supports
from annotator.queries.review.filters import Wanted
from annotator.queries.review.queue import next_fact, next_passage


def take_passage(
    project: Project,
    user: User,
    wanted: Wanted,
    skipped: Collection[int] = (),
    shown: int | None = None,
) -> Passage | None:
    """`shown` is the passage on screen, if the one after it is wanted."""
    with writing(project):
        live_claims(project)
        passage = next_passage(project, user, wanted, [*skipped, shown or 0])
        hold(project, user, shown, passage.pk if passage else None)
        return passage


def take_fact(
    project: Project,
    user: User,
    wanted: Wanted,
    skipped: Collection[int] = (),
    shown: int | None = None,
) -> list[Candidate]:
    """One fact's supporting passages. `skipped` holds claims."""
    with writing(project):
        live_claims(project)
        lead = next_fact(project, user, wanted, skipped, shown)
        hold(project, user, shown, lead.passage_id if lead else None)
        return supports(project, lead) if lead else []
