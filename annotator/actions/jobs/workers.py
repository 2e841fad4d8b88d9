"""Workers say that they are alive, and rescue the jobs that a worker or the broker lost."""

import os
import socket
from datetime import timedelta

from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils.translation import gettext_lazy as _

from annotator.actions.jobs.queueing import finish, send
from annotator.models import Chunk, Job, Worker
from annotator.models.jobs import HEARTBEAT, PRESUMED_DEAD_AFTER
from annotator.queries.jobs import waiting_for

MOST_ATTEMPTS = 3
_RESEND_AFTER = HEARTBEAT
_AGAIN_AFTER = timedelta(minutes=5)


def worker_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def report_for_work(name: str, queue: str, device: str = Worker.CPU) -> None:
    # If this worker could not reach the database for a while, perhaps nobody could.
    was_cut_off = Worker.objects.filter(name=name, seen_at__lt=Now() - 3 * HEARTBEAT).exists()
    about = {"queue": queue, "device": device, "seen_at": Now()}
    Worker.objects.update_or_create(name=name, defaults=about)
    if was_cut_off:
        return
    Worker.objects.filter(seen_at__lt=Now() - timedelta(days=1)).delete()
    running = Job.objects.filter(state=Job.State.RUNNING)
    _rescue(running.filter(touched_at__lt=Now() - PRESUMED_DEAD_AFTER))
    unanswered = Chunk.objects.filter(answer=None)
    if running.filter(worker=name).exists() or unanswered.filter(worker=name).exists():
        return
    failed = Job.objects.filter(state=Job.State.FAILED, finished_at__lt=Now() - _AGAIN_AFTER)
    failed.filter(kind__in=Job.MUST_FINISH).update(state=Job.State.QUEUED, attempts=0)
    # This worker is idle, so what still waits in its queue has lost its message.
    waiting = waiting_for(name).filter(queue=queue)
    for job in waiting.filter(touched_at__lt=Now() - _RESEND_AFTER).order_by("id"):
        waiting.filter(pk=job.pk).update(touched_at=Now())
        send(job)
    unclaimed = unanswered.filter(worker="", job__queue=queue).defer("question")
    if chunk := unclaimed.select_related("job").first():
        send(chunk.job, chunk.task)


def sign_off(name: str, *, crashed: bool) -> None:
    """For a worker that is known to be gone. An orderly stop costs its job no attempt."""
    Worker.objects.filter(name=name).delete()
    Chunk.objects.filter(worker=name, answer=None).update(worker="")
    jobs = Job.objects.filter(state=Job.State.RUNNING, worker=name)
    if not crashed:
        jobs.update(attempts=F("attempts") - 1)
    _rescue(jobs)


def send_again(job: Job) -> None:
    _rescue(Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, attempts=job.attempts))


def _rescue(jobs: QuerySet[Job]) -> None:
    for job in jobs:
        if job.cancel_requested:
            finish(job, Job.State.CANCELLED)
        elif job.attempts >= MOST_ATTEMPTS:
            message = _("Its worker died again and again. The machine may be short of memory.")
            finish(job, Job.State.FAILED, message)
        elif jobs.filter(pk=job.pk).update(state=Job.State.QUEUED, touched_at=Now()):
            send(job)
