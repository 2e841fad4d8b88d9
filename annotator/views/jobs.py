from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse

from annotator.actions.jobs import queueing
from annotator.models import Job, Member, Project, Role
from annotator.models.jobs import Queue
from annotator.queries.jobs import access_job, live_workers, recent_jobs, worker_states
from annotator.views.base import back, page_of, page_or_fragment, project_view


def job_list(project: Project, kinds: Sequence[Job.Kind], most: int) -> dict[str, Any]:
    """The context of jobs/list.html, for kinds of job that share a queue."""
    jobs, queue = recent_jobs(project, kinds, most), Job.queue_for(kinds[0])
    busy = any(job.unfinished for job in jobs)
    return {"jobs": jobs, "busy": busy, "no_worker": busy and not live_workers(queue).exists()}


@project_view(Role.MANAGER)
def jobs(request: HttpRequest, member: Member) -> HttpResponse:
    listed = member.project.jobs.exclude(kind=Job.Kind.TRY).select_related("started_by")
    workers = worker_states()
    served = {state.worker.queue for state in workers if state.alive}
    return page_or_fragment(
        request,
        member,
        "jobs/jobs",
        page=page_of(request, listed.order_by("-id")),
        workers=workers,
        unserved=[queue.label for queue in Queue if queue not in served],
    )


@project_view(Role.MANAGER, "POST")
def cancel(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    queueing.cancel(member.project, member.user, access_job(member.project, job_id))
    return back(request, member)
