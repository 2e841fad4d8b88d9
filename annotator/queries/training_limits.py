"""However large a project grows, a training reads a bounded sample of it."""

from django.db.models import QuerySet

from annotator.models import Passage, Project
from annotator.models.bulk import chunks

MOST_LABELLED = 20_000
MOST_UNLABELLED = 50_000  # for distant labelling
MOST_SCORED = 5_000  # of validation, and of test


def by_lot(passages: QuerySet[Passage], most: int) -> list[int]:
    """Ids. A text's lot never changes, so one sample is much like the last."""
    ids = passages.values_list("id", flat=True)
    found = list(ids[: most + 1])
    return found if len(found) <= most else list(ids.order_by("digest", "id")[:most])


def latest_and_by_lot(project: Project, passages: QuerySet[Passage], most: int) -> list[int]:
    """Ids. Up to half are those worked on last, which is what a retraining is for."""
    drawn = by_lot(passages, most)
    if len(drawn) < most:
        return drawn
    work = project.changes.filter(passage__isnull=False).order_by("-id")
    touched = set(work.values_list("passage", flat=True)[: most // 2])
    latest = [
        pk
        for some in chunks(touched)
        for pk in passages.filter(pk__in=some).values_list("id", flat=True)
    ]
    return list(dict.fromkeys(latest + drawn))[:most]
