from celery import shared_task

from annotator.actions.jobs.running import run_job
from annotator.actions.project_deletion import purge
from annotator.actions.reseating import reseat


@shared_task(name="tripleloom.purge")
def purge_project(job_id: int) -> None:
    run_job(job_id, purge)


@shared_task(name="tripleloom.reseat")
def reseat_project(job_id: int) -> None:
    run_job(job_id, lambda job, progress: reseat(job.project, progress))
