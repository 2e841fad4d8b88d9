from celery import shared_task

from annotator.actions.distant import relabel
from annotator.actions.exports import prepare_download
from annotator.actions.jobs.running import run_job
from annotator.actions.jobs.sharing import help_with
from extraction.distant import parts


@shared_task(name="tripleloom.distant")
def label_distantly(job_id: int) -> None:
    run_job(job_id, lambda job, progress: relabel(job.project, progress, job))


@shared_task(name="tripleloom.match")
def help_to_match(job_id: int) -> None:
    help_with(job_id, "match", lambda job: parts.answer)


@shared_task(name="tripleloom.download")
def pack_for_opennre(job_id: int) -> None:
    run_job(job_id, lambda job, progress: prepare_download(job.project, progress))
