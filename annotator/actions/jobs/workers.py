"""Workers say that they are alive, and rescue the jobs that a worker or the broker lost."""

from datetime import timedelta

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.actions.jobs.queueing import finish, send
from annotator.models import Job, Worker
from annotator.models.jobs import PRESUMED_DEAD_AFTER

MOST_ATTEMPTS = 3
_RESEND_AFTER = timedelta(seconds=10)


def report_for_work(name: str, queue: str) -> None:
    now = timezone.now()
    Worker.objects.update_or_create(name=name, defaults={"queue": queue, "seen_at": now})
    Worker.objects.filter(seen_at__lt=now - timedelta(days=1)).delete()
    running = Job.objects.filter(state=Job.State.RUNNING)
    _rescue(running.filter(touched_at__lt=now - PRESUMED_DEAD_AFTER))
    if not running.filter(worker=name).exists():
        # This worker is idle, so a job that still waits in its queue has lost its message.
        waiting = Job.objects.filter(state=Job.State.QUEUED, queue=queue)
        for job in waiting.filter(touched_at__lt=now - _RESEND_AFTER).order_by("id"):
            waiting.filter(pk=job.pk).update(touched_at=now)
            send(job)


def sign_off(name: str, *, crashed: bool) -> None:
    """For a worker that is known to be gone. An orderly stop costs its job no attempt."""
    Worker.objects.filter(name=name).delete()
    jobs = Job.objects.filter(state=Job.State.RUNNING, worker=name)
    if not crashed:
        jobs.update(attempts=F("attempts") - 1)
    _rescue(jobs)


def _rescue(jobs: QuerySet[Job]) -> None:
    for job in jobs:
        if job.cancel_requested:
            finish(job, Job.State.CANCELLED)
        elif job.attempts >= MOST_ATTEMPTS:
            message = _("Its worker died again and again. The machine may be short of memory.")
            finish(job, Job.State.FAILED, message)
        elif jobs.filter(pk=job.pk).update(state=Job.State.QUEUED, touched_at=timezone.now()):
            send(job)
