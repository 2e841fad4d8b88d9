"""Which passage, or which fact, a reviewer gets next."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import BooleanField, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from annotator.models import Passage, Project, Proposal
from annotator.models.review import PLACE
from annotator.queries.corpus import trainable
from annotator.queries.review.filters import Wanted, filters
from annotator.queries.tallies import tally

# A bag gives all its sentences one score, so their own decide.
BEST_FIRST = (F("score").desc(), F("support").desc(nulls_last=True), F("id").asc())


def in_review_lane() -> Q:
    """Of a passage: not claimed for labelling."""
    return Q(state=Passage.State.OPEN, last_seated=0) | Q(state=Passage.State.IN_REVIEW)


def waiting(project: Project) -> QuerySet[Proposal]:
    return _waiting_among(project.proposals.all())


def _waiting_among(proposals: QuerySet[Proposal]) -> QuerySet[Proposal]:
    # Not as a range of standings, which would draw SQLite to the queue's index for every query.
    unjudged = proposals.filter(verdict=None).exclude(standing=Proposal.Standing.DENIED)
    # Nor as a join, for which PostgreSQL would hash every passage.
    lane = Passage.objects.filter(pk=OuterRef("passage")).values(is_in=in_review_lane())
    return unjudged.filter(Subquery(lane, BooleanField()))


def count_waiting(project: Project, least: float = 0) -> int:
    """A triple counts once, however many models proposed it."""
    if not least:
        return tally(project, "waiting").total()
    return waiting(project).filter(score__gte=least).values_list(*PLACE).distinct().count()


def matching(project: Project, wanted: Wanted, claim: int | None = None) -> QuerySet[Proposal]:
    """In the order wanted."""
    chosen = list(filters(project, wanted))
    # Going down the queue until one passes would take long if few do.
    few = next((ids for one in chosen if (ids := one.few()) is not None), None)
    among = project.proposals.all() if few is None else Proposal.objects.filter(pk__in=few)
    bounds = {"score__gte": wanted.least, "score__lte": wanted.most, "drawn": wanted.sample or None}
    given = {name: value for name, value in bounds.items() if value is not None}
    found = _waiting_among(among).filter(*(one.condition for one in chosen), **given)
    if claim is not None:
        return found.filter(claim=claim).order_by(*BEST_FIRST)
    if wanted.sample:
        return found.order_by("claim")
    if given and few is None and wanted.order == "likely" and connection.vendor == "sqlite":
        # It can then jump to the scores. PostgreSQL would give up the index's order.
        found = found.filter(standing__in=(Proposal.Standing.NEW, Proposal.Standing.KNOWN))
    return found.order_by(*["-doubt"] if wanted.order == "informative" else ["standing", "-score"])


def held_by_others(project: Project, user: User) -> list[int]:
    # By the holders' own small index, which names no project.
    held = Passage.objects.filter(held_by__gt=0, held_until__gte=timezone.now())
    rows = held.values_list("pk", "project", "held_by")
    return [pk for pk, of, holder in rows if of == project.pk and holder != user.pk]


def next_passage(
    project: Project, user: User, wanted: Wanted, skipped: Collection[int] = ()
) -> Passage | None:
    busy = [*skipped, *held_by_others(project, user)]
    if wanted.unfinished:
        found = (rows.exclude(pk__in=busy).first() for rows in unfinished(project, wanted))
        return next(filter(None, found), None)
    proposal = matching(project, wanted).exclude(passage__in=busy).select_related("passage").first()
    return proposal.passage if proposal else None


def unfinished(project: Project, wanted: Wanted) -> list[QuerySet[Passage]]:
    """Those that have verdicts, and then those in which the joint extractor found nothing."""
    passages = trainable(project).filter(waiting=0)
    if wanted.document:
        passages = passages.filter(document__name__icontains=wanted.document)
    read = Q(state=Passage.State.OPEN, last_seated=0, joint_read__gt=0)
    return [passages.filter(which) for which in (Q(state=Passage.State.IN_REVIEW), read)]


def has_unread_passages(project: Project) -> bool:
    return trainable(project).filter(in_review_lane(), joint_read=0, bag_read=0).exists()


def next_fact(
    project: Project,
    user: User,
    wanted: Wanted,
    skipped: Collection[int] = (),
    shown: int | None = None,
) -> Proposal | None:
    """None whose claim is `skipped`, or is also made in the passage `shown` or in another's."""
    busy = held_by_others(project, user) + ([shown] if shown else [])
    taken = Proposal.objects.filter(passage__in=busy, verdict=None).values_list("claim", flat=True)
    found = matching(project, wanted).exclude(claim__in=[*skipped, *taken])
    first = found.first()
    if first is None or wanted.sample:
        return first
    return matching(project, wanted, first.claim).first()
