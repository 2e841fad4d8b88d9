from celery import shared_task
from django.utils.functional import lazy

from annotator.actions.imports.files import ImportOptions, import_file
from annotator.actions.jobs.running import run_job
from annotator.models import Job
from extraction.types import Progress


@shared_task(name="tripleloom.import")
def import_upload(job_id: int) -> None:
    run_job(job_id, _import)


def _import(job: Job, progress: Progress) -> object:
    options = dict(job.options)
    name = options.pop("name")
    with job.upload.open("rb") as file:
        report = import_file(
            job.project, job.started_by, file, name, ImportOptions(**options), progress
        )
    job.skipped = report.skipped
    return lazy(report.summary, str)()
