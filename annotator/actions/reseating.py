"""The undecided passages follow a change in the number of annotators."""

from django.contrib.auth.models import User

from annotator.actions.base import writing
from annotator.actions.jobs.catching_up import require_caught_up
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.seats import recount_seats
from annotator.actions.settling import reconcile
from annotator.models import Job, Passage, Project
from annotator.models.bulk import chunks
from annotator.queries.tallies import tally
from extraction.types import Progress, no_progress

_AT_ONCE = 300  # passages
_SETTLED_A_TRANSACTION = 20


def start_reseating(project: Project, user: User) -> None:
    """Many take a job. Until it comes by, a passage is still handed out by the old number."""
    require_caught_up(project, Job.Kind.MIGRATE)  # or it would settle labels that are being removed
    counts = tally(project, "passages")
    if sum(map(counts.of, Passage.UNDECIDED)) <= _AT_ONCE:
        reseat(project)
    else:
        enqueue(project, user, Job.Kind.RESEAT)


def reseat(project: Project, progress: Progress = no_progress) -> None:
    ids = sorted(project.passages.filter(state__in=Passage.UNDECIDED).values_list("pk", flat=True))
    done = 0
    for some in chunks(ids):
        progress("storing", done / len(ids))
        passages = Passage.objects.filter(pk__in=some, state__in=Passage.UNDECIDED)
        with writing(project):
            project.refresh_from_db(fields=["annotators"])
            recount_seats(project, passages)
        full = passages.filter(state=Passage.State.OPEN, free_seats=0)
        waiting = list(full.values_list("pk", flat=True))
        for first in range(0, len(waiting), _SETTLED_A_TRANSACTION):
            with writing(project):
                project.refresh_from_db(fields=["annotators"])
                for passage in Passage.objects.filter(
                    pk__in=waiting[first:][:_SETTLED_A_TRANSACTION], state=Passage.State.OPEN
                ):
                    reconcile(project, passage)
        done += len(some)
