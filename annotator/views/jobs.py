from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext as _

from annotator.actions.jobs import queueing
from annotator.models import Job, Member, Project, Role
from annotator.queries.jobs import access_job, live_workers, recent_jobs
from annotator.views.base import back, download, project_view
from extraction.formats import spreadsheet


def job_list(project: Project, kinds: Sequence[Job.Kind], most: int) -> dict[str, Any]:
    """The context of jobs/list.html, for kinds of job that share a queue."""
    jobs, queue = recent_jobs(project, kinds, most), Job.queue_for(kinds[0])
    busy = any(job.unfinished for job in jobs)
    return {"jobs": jobs, "busy": busy, "no_worker": busy and not live_workers(queue).exists()}


@project_view(Role.MANAGER, "POST")
def cancel(request: HttpRequest, member: Member, job_id: int) -> HttpResponse:
    queueing.cancel(member.project, member.user, access_job(member.project, job_id))
    return back(request, member)


@project_view(Role.MANAGER)
def skipped(request: HttpRequest, member: Member, job_id: int) -> StreamingHttpResponse:
    job = access_job(member.project, job_id)
    rows = ((job.options["name"], line, reason) for line, reason in job.skipped)
    content = spreadsheet.write((_("File"), _("Line"), _("Reason")), rows)
    return download(content, "text/csv", f"left-out-{job.pk}.csv")
