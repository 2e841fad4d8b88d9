"""An edit that touches many rows is saved at once, and a job then brings the rows in line."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, writing
from annotator.models import Job, Project
from annotator.models.jobs import Queue
from annotator.queries.jobs import catching_up, live_workers
from extraction.types import Progress

_FEWEST, _MOST = 10, 1000  # rows in a transaction
_SECONDS = 0.05  # that it should take


def in_turns(ids: Sequence[int], progress: Progress) -> Iterator[list[int]]:
    """As many at a time as keep nobody waiting, going by how long the last ones took."""
    done, size = 0, _FEWEST
    while some := list(ids[done : done + size]):
        progress("rewriting", done / len(ids))
        began = time.monotonic()
        yield some
        done += len(some)
        growth = min(2, _SECONDS / max(time.monotonic() - began, 1e-6))
        size = min(_MOST, max(_FEWEST, int(size * growth)))


def require_caught_up(project: Project, *kinds: Job.Kind) -> None:
    """With all such jobs, or with those of these kinds."""
    waiting = catching_up(project).filter(kind__in=kinds or Job.CATCHING_UP)
    if waiting.exists():
        message = _(
            "The graph is still catching up with an edit. Try again when that job has finished."
        )
        if not live_workers(Queue.SHORT).exists():
            message += " " + _("No worker is running it. Start one with “tripleloom serve”.")
        raise ConflictError(message)


@contextmanager
def editing_the_graph(project: Project) -> Iterator[None]:
    """As `writing`. The job of an ontology edit would lose what is done to the rows it replaces."""
    with writing(project):
        require_caught_up(project, Job.Kind.MIGRATE)
        yield
