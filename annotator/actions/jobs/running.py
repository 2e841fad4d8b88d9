"""One runner takes every job through its states."""

import logging
import threading
from collections.abc import Callable
from functools import partial

from django.db import Error, connection
from django.db.models import F
from django.db.models.functions import Now
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError
from annotator.actions.jobs.failures import explained, may_pass, persistently
from annotator.actions.jobs.queueing import finish
from annotator.actions.jobs.workers import MOST_ATTEMPTS, send_again, worker_name
from annotator.models import Job
from annotator.queries.jobs import waiting_for
from extraction.types import Progress, Stage

logger = logging.getLogger(__name__)

Work = Callable[[Job, Progress], object]  # returns what to tell people, as a lazy string

_REPORT_SECONDS = 1


def run_job(job_id: int, work: Work) -> None:
    """Of all the deliveries of one job, only the one that claims the row does the work."""
    waiting = waiting_for(worker_name()).filter(pk=job_id)
    claim = {"worker": worker_name(), "started_at": timezone.now(), "touched_at": Now()}
    if not waiting.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, **claim):
        return
    job = Job.objects.select_related("project__ontology", "started_by").get(pk=job_id)
    pulse = _Pulse(job)
    pulse.start()
    try:
        with translation.override(job.language):
            ending = _attempt(job, work, pulse.progress)
    finally:
        pulse.stop()
    persistently(ending)


def _attempt(job: Job, work: Work, progress: Progress) -> Callable[[], None]:
    """Returns the write that ends it."""
    try:
        return partial(finish, job, Job.State.DONE, work(job, progress))
    except _StoppedError:
        message = _("What it had stored by then stays. Start it again for the rest.")
        return partial(finish, job, Job.State.CANCELLED, message)
    except RefusedError as error:
        # Not the error itself, whose traceback would keep a model in memory.
        return partial(finish, job, Job.State.FAILED, error.args[0])
    except Exception as error:
        logger.exception("Job %s failed.", job.pk)
        if may_pass(error) and job.attempts < MOST_ATTEMPTS:
            return partial(send_again, job)
        return partial(finish, job, Job.State.FAILED, explained(error))


class _StoppedError(Exception):
    pass


class _Pulse(threading.Thread):
    """Reports from a thread of its own, so that a long silent step is not taken for a crash."""

    def __init__(self, job: Job) -> None:
        super().__init__(daemon=True)
        self._row = Job.objects.filter(
            pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts, cancel_requested=False
        )
        self._job = job
        self._reached = {"stage": "", "progress": 0.0}
        self._unwanted = job.cancel_requested
        self._over = threading.Event()

    def progress(self, stage: Stage, done: float) -> None:
        if self._unwanted:
            raise _StoppedError
        self._reached = {"stage": stage, "progress": done}

    def run(self) -> None:
        while not self._over.wait(_REPORT_SECONDS):
            try:
                reached = {**self._reached, "losses": self._job.losses}
                self._unwanted = not self._row.update(touched_at=Now(), **reached)
            except Error as error:
                logger.error("A job's progress could not be stored: %s", error)
                connection.close()
        connection.close()

    def stop(self) -> None:
        self._over.set()
        self.join()
