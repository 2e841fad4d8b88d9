from celery import shared_task

from annotator.actions.distant import relabel
from annotator.actions.exports import prepare_download
from annotator.actions.jobs.running import run_job


@shared_task(name="tripleloom.distant")
def label_distantly(job_id: int) -> None:
    run_job(job_id, lambda job, progress: relabel(job.project, progress))


@shared_task(name="tripleloom.download")
def pack_for_opennre(job_id: int) -> None:
    run_job(job_id, lambda job, progress: prepare_download(job.project, progress))
