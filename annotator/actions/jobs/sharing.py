"""Fans a job out over the workers of its queue, in chunks that are safe to repeat.

The job's own worker works through the chunks too, and does again any whose helper has died or
failed. So a job needs no helper, and never waits for a free one.
"""

import logging
import time
from collections.abc import Callable, Iterable

from django.db.models import QuerySet

from annotator.actions.jobs.failures import persistently
from annotator.actions.jobs.queueing import send
from annotator.actions.jobs.workers import worker_name
from annotator.models import Chunk, Job
from annotator.queries.jobs import live_workers
from extraction.distant.watch import Watch

logger = logging.getLogger(__name__)

Answer = Callable[[bytes], bytes]

_WAIT_SECONDS = 0.2
_GIVEN_UP = "?"  # no worker has this name, so the job's own takes the chunk over


def helpers_for(job: Job) -> int:
    """How many other workers could take a chunk now."""
    busy = Job.objects.filter(state=Job.State.RUNNING).values("worker")
    return live_workers(job.queue).exclude(name__in=busy).exclude(name=worker_name()).count()


def share(
    job: Job, task: str, questions: Iterable[bytes], answer: Answer, watch: Watch
) -> list[bytes]:
    """The answers, in order. Helpers get the Celery task `task`, which calls `help_with`."""
    job.chunks.all().delete()  # an earlier attempt's
    ids = [job.chunks.create(task=task, question=question).pk for question in questions]
    chunks = job.chunks.filter(pk__range=(ids[0], ids[-1])) if ids else job.chunks.none()
    for _ in range(helpers_for(job) + 1):  # this worker may be handed one of them itself
        send(job, task)
    unanswered = chunks.filter(answer=None)
    others = live_workers(job.queue).exclude(name=worker_name()).values("name")
    while left := unanswered.count():
        watch(1 - left / len(ids))
        if chunk := _claim(unanswered.exclude(worker__in=others)):
            _work_on(chunk, answer)
        else:
            time.sleep(_WAIT_SECONDS)
    answers = list(chunks.order_by("id").values_list("answer", flat=True))
    chunks.delete()
    if len(answers) < len(ids):
        raise RuntimeError("Another attempt has taken this job over.")
    return [bytes(given or b"") for given in answers]


def help_with(job_id: int, task: str, prepare: Callable[[Job], Answer]) -> None:
    wanted = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, cancel_requested=False)
    unclaimed = Chunk.objects.filter(job__in=wanted, task=task, worker="")
    answer = None
    try:
        while chunk := _claim(unclaimed):
            answer = answer or prepare(chunk.job)
            _work_on(chunk, answer)
    except Exception:
        logger.exception("A part of job %s failed here, and goes back to its worker.", job_id)
        own = Chunk.objects.filter(worker=worker_name(), answer=None)
        persistently(lambda: own.update(worker=_GIVEN_UP))


def _claim(chunks: QuerySet[Chunk]) -> Chunk | None:
    while chunk := chunks.order_by("id").first():
        if Chunk.objects.filter(pk=chunk.pk, worker=chunk.worker).update(worker=worker_name()):
            return chunk
    return None


def _work_on(chunk: Chunk, answer: Answer) -> None:
    given = answer(bytes(chunk.question))
    Chunk.objects.filter(pk=chunk.pk, answer=None).update(answer=given, question=b"")
