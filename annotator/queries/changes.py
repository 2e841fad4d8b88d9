from dataclasses import replace
from datetime import date, datetime, time

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.timezone import make_aware

from annotator.models import Change, Passage, Project
from annotator.queries.paging import Listing
from annotator.queries.tallies import tally


def changes_of(
    project: Project,
    person: User | None = None,
    action: str = "",
    since: date | None = None,
    until: date | None = None,
    passage: int | None = None,
) -> Listing:
    """The latest first. Both days count."""
    conditions = {
        "user": person,
        "action": action,
        "created_at__gte": since and make_aware(datetime.combine(since, time.min)),
        "created_at__lte": until and make_aware(datetime.combine(until, time.max)),
        "passage": passage,
    }
    given = {key: value for key, value in conditions.items() if value}
    rows = project.changes.filter(**given).prefetch_related("user", "passage").order_by("-id")
    listing = Listing(rows, project.changes.all())
    if passage:
        return listing.led_by(Change.objects.filter(passage=passage))
    if not (person or action or since or until):
        return replace(listing, count=tally(project, "changes").total())
    done = {
        kind for kind, user in tally(project, "changes") if not person or int(user) == person.pk
    }
    days = {key: value for key, value in given.items() if key.startswith("created_at")}
    return listing.led_by(project.changes.filter(action__in=[action] if action else done, **days))


def actions_in(project: Project) -> list[str]:
    return list({action for action, _ in tally(project, "changes")})


def people_in(project: Project) -> QuerySet[User]:
    """Also those who have left."""
    people = {int(user) for _, user in tally(project, "changes")}
    return User.objects.filter(pk__in=people).order_by("username")


def is_sealed(change: Change) -> bool:
    """A manager may yet label or adjudicate the passage, so others' work on it is not shown."""
    return change.passage is not None and change.passage.state != Passage.State.SETTLED
