from collections.abc import Collection

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.models import Job, Project, Worker
from annotator.models.jobs import PRESUMED_DEAD_AFTER


def access_job(project: Project, job_id: int) -> Job:
    return get_object_or_404(project.jobs, pk=job_id)


def recent_jobs(project: Project, kinds: Collection[str], most: int) -> list[Job]:
    """Every unfinished job, then the latest others up to `most` in all."""
    jobs = project.jobs.filter(kind__in=kinds)
    unfinished = list(jobs.filter(state__in=Job.UNFINISHED).order_by("id"))
    finished = jobs.exclude(pk__in=[job.pk for job in unfinished]).order_by("-id")
    return unfinished + list(finished[: max(most - len(unfinished), 0)])


def live_workers(queue: str) -> QuerySet[Worker]:
    return Worker.objects.filter(queue=queue, seen_at__gte=timezone.now() - PRESUMED_DEAD_AFTER)
