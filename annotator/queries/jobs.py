from collections.abc import Collection
from datetime import timedelta
from typing import NamedTuple

from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.shortcuts import get_object_or_404

from annotator.models import Chunk, Job, Project, Worker
from annotator.models.jobs import PRESUMED_DEAD_AFTER, Queue


def access_job(project: Project, job_id: int) -> Job:
    return get_object_or_404(project.jobs, pk=job_id)


def recent_jobs(project: Project, kinds: Collection[str], most: int) -> list[Job]:
    """Every unfinished job, then the latest others up to `most` in all."""
    jobs = project.jobs.filter(kind__in=kinds)
    unfinished = list(jobs.filter(state__in=Job.UNFINISHED).order_by("id"))
    finished = jobs.exclude(pk__in=[job.pk for job in unfinished]).order_by("-id")
    return unfinished + list(finished[: max(most - len(unfinished), 0)])


def catching_up(project: Project) -> QuerySet[Job]:
    """While there is one, the graph is partly as it was before an edit."""
    return (
        project.jobs.filter(kind__in=Job.CATCHING_UP).exclude(state=Job.State.DONE).order_by("id")
    )


def live_workers(queue: str) -> QuerySet[Worker]:
    return Worker.objects.filter(queue=queue, seen_at__gte=Now() - PRESUMED_DEAD_AFTER)


class WorkerState(NamedTuple):
    worker: Worker
    silence: timedelta
    job: Job | None

    @property
    def alive(self) -> bool:
        return self.silence <= PRESUMED_DEAD_AFTER


def worker_states() -> list[WorkerState]:
    """Every worker heard from in the last day, with what it is doing."""
    running = {job.pk: job for job in Job.objects.filter(state=Job.State.RUNNING)}
    helping = Chunk.objects.filter(answer=None).values_list("worker", "job")
    busy = {worker: running.get(job_id) for worker, job_id in helping}
    busy |= {job.worker: job for job in running.values()}
    workers = Worker.objects.annotate(silence=Now() - F("seen_at")).order_by("-queue", "name")
    return [WorkerState(worker, worker.silence, busy.get(worker.name)) for worker in workers]


def waiting_for(worker: str) -> QuerySet[Job]:
    """Where some worker has a GPU, the others leave the trainings to it."""
    waiting = Job.objects.filter(state=Job.State.QUEUED)
    with_gpus = live_workers(Queue.MODELS).exclude(device=Worker.CPU).values_list("name", flat=True)
    return (
        waiting.exclude(kind__in=Job.TRAININGS)
        if with_gpus and worker not in with_gpus
        else waiting
    )
