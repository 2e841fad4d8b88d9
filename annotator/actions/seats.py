"""Who has which passage in hand. These run inside `writing`."""

from collections.abc import Collection
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce, Greatest
from django.utils import timezone

from annotator.actions.base import log
from annotator.models import Annotation, Passage, Project
from annotator.models.sql import execute
from annotator.queries.corpus import not_held_by_others
from annotator.queries.queue import claims

CLAIM_LASTS = timedelta(hours=1)
HOLD_LASTS = timedelta(minutes=10)

_TAKE_SEAT = """
    UPDATE annotator_passage SET free_seats = free_seats - 1, last_seated = %s
    WHERE id = %s AND state = 'open' AND free_seats > 0
"""
_RENEW = """
    UPDATE annotator_annotation SET claimed_at = %s
    WHERE id = %s AND project_id = %s AND annotator_id = %s AND state = 'claimed'
"""


def take_seat(passage_id: int, user: User) -> bool:
    """The database refuses a count below zero, so no race can seat one person too many."""
    return execute(_TAKE_SEAT, [user.pk, passage_id]) == 1


def renew(project: Project, user: User, annotation_id: int) -> None:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    execute(_RENEW, [now, annotation_id, project.pk, user.pk])


def live_claims(project: Project) -> list[Annotation]:
    """Releases the abandoned ones."""
    held, oldest = claims(project), timezone.now() - CLAIM_LASTS
    release(project, [claim for claim in held if claim.claimed_at and claim.claimed_at < oldest])
    return [claim for claim in held if claim.state == Annotation.State.CLAIMED]


def release(project: Project, abandoned: list[Annotation]) -> None:
    for claim in abandoned:
        claim.state = Annotation.State.EXPIRED
        claim.save(update_fields=["state"])
        recount_seats(project, Passage.objects.filter(pk=claim.passage_id))
        log(project, None, "release_claim", claim.passage, annotator=claim.annotator.username)


def recount_seats(project: Project, passages: QuerySet[Passage]) -> None:
    seated = Annotation.objects.filter(passage=OuterRef("pk"), state__in=Annotation.SEATED)
    taken = Subquery(seated.values("passage").annotate(taken=Count("id")).values("taken"))
    passages.update(
        free_seats=Greatest(project.annotators - Coalesce(taken, 0), 0),
        last_seated=Coalesce(Subquery(seated.order_by("-id").values("annotator")[:1]), 0),
    )


def hold(project: Project, user: User, *passage_ids: int | None) -> None:
    """Keeps other people's queues away from what a reviewer is looking at, in whichever tab."""
    now = timezone.now()
    Passage.objects.filter(held_by=user, held_until__lt=now).update(held_by=None, held_until=None)
    free = Passage.objects.filter(not_held_by_others(user), pk__in=passage_ids, project=project)
    free.update(held_by=user, held_until=now + HOLD_LASTS)


def let_go(user: User, passage_ids: Collection[int]) -> None:
    Passage.objects.filter(held_by=user, pk__in=passage_ids).update(held_by=None, held_until=None)
