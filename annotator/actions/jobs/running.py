"""One runner takes every job through its states."""

import logging
import os
import socket
import threading
from collections.abc import Callable

from django.db import DatabaseError, connection
from django.db.models import F
from django.utils import timezone, translation
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError
from annotator.actions.jobs.queueing import finish
from annotator.models import Job
from extraction.types import Progress, Stage

logger = logging.getLogger(__name__)

Work = Callable[[Job, Progress], object]  # returns what to tell people, as a lazy string

_REPORT_SECONDS = 1


def worker_name(pid: int | None = None) -> str:
    return f"{socket.gethostname()}:{pid or os.getpid()}"


def run_job(job_id: int, work: Work) -> None:
    """Of all the deliveries of one job, only the one that claims the row does the work."""
    now = timezone.now()
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    claim = {"worker": worker_name(), "started_at": now, "touched_at": now}
    if not waiting.update(state=Job.State.RUNNING, attempts=F("attempts") + 1, **claim):
        return
    job = Job.objects.select_related("project__ontology", "started_by").get(pk=job_id)
    pulse = _Pulse(job)
    pulse.start()
    with translation.override(job.language):
        try:
            state, message = Job.State.DONE, work(job, pulse.progress)
        except _StoppedError:
            state, message = (
                Job.State.CANCELLED,
                _("What it had stored by then stays. Start it again for the rest."),
            )
        except RefusedError as error:
            state, message = Job.State.FAILED, error
        except Exception as error:
            logger.exception("Job %s failed.", job.pk)
            cause = f"{type(error).__name__}: {error}"
            template = _("An unexpected error stopped it ({cause}).")
            state, message = Job.State.FAILED, format_lazy(template, cause=cause)
        finally:
            pulse.stop()
    finish(job, state, message)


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
                self._unwanted = not self._row.update(touched_at=timezone.now(), **reached)
            except DatabaseError:
                logger.exception("A job's progress could not be stored.")
                connection.close()
        connection.close()

    def stop(self) -> None:
        self._over.set()
        self.join()
