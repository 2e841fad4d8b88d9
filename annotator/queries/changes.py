from datetime import date

from django.contrib.auth.models import User
from django.db.models import QuerySet

from annotator.models import Change, Passage, Project


def changes_of(
    project: Project,
    person: User | None = None,
    action: str = "",
    since: date | None = None,
    until: date | None = None,
    passage: int | None = None,
) -> QuerySet[Change]:
    """Both days count."""
    conditions = {
        "user": person,
        "action": action,
        "created_at__date__gte": since,
        "created_at__date__lte": until,
        "passage": passage,
    }
    chosen = project.changes.filter(**{key: value for key, value in conditions.items() if value})
    return chosen.prefetch_related("user", "passage")


def actions_in(project: Project) -> list[str]:
    return list(project.changes.values_list("action", flat=True).distinct())


def people_in(project: Project) -> QuerySet[User]:
    """Also those who have left."""
    return User.objects.filter(pk__in=project.changes.values("user")).order_by("username")


def is_sealed(change: Change) -> bool:
    """A manager may yet label or adjudicate the passage, so others' work on it is not shown."""
    return change.passage is not None and change.passage.state != Passage.State.SETTLED
