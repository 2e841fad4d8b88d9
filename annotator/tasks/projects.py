from celery import shared_task

from annotator.actions.jobs.running import run_job
from annotator.actions.project_deletion import purge


@shared_task(name="tripleloom.purge")
def purge_project(job_id: int) -> None:
    run_job(job_id, purge)
