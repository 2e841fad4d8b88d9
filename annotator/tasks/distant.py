from celery import shared_task

from annotator.actions.distant import relabel
from annotator.actions.jobs.running import run_job


@shared_task(name="tripleloom.distant")
def label_distantly(job_id: int) -> None:
    run_job(job_id, lambda job, progress: relabel(job.project, progress))
