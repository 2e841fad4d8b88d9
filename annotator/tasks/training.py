from functools import partial

from celery import shared_task
from django.utils.text import format_lazy

from annotator.actions.jobs.running import Work, run_job
from annotator.actions.jobs.sharing import help_with
from annotator.actions.training import archives
from annotator.actions.training.devices import give_memory_back
from annotator.actions.training.fitting import Recipe, describe, train
from annotator.actions.training.predicting import chunk_reader, predict
from annotator.actions.training.requests import require_active_versions
from annotator.actions.training.second_look import look_again
from annotator.models import Job, ModelKind, ModelVersion
from extraction.types import Progress


@shared_task(name="tripleloom.train_bag")
def train_bag(job_id: int) -> None:
    _run(job_id, partial(_train_and_predict, ModelKind.BAG))


@shared_task(name="tripleloom.train_joint")
def train_joint(job_id: int) -> None:
    _run(job_id, partial(_train_and_predict, ModelKind.JOINT))


@shared_task(name="tripleloom.predict")
def top_up(job_id: int) -> None:
    _run(job_id, _top_up)


@shared_task(name="tripleloom.second_look")
def second_look(job_id: int) -> None:
    _run(job_id, _second_look)


@shared_task(name="tripleloom.try")
def try_text(job_id: int) -> None:
    run_job(job_id, _try_text)  # the models stay loaded for the next one, on a GPU too


@shared_task(name="tripleloom.read")
def help_to_predict(job_id: int) -> None:
    help_with(job_id, "read", lambda job: chunk_reader())
    give_memory_back()


def _run(job_id: int, work: Work) -> None:
    run_job(job_id, work)
    give_memory_back()


def _train_and_predict(kind: ModelKind, job: Job, progress: Progress) -> object:
    project, user = job.project, job.started_by
    # An attempt that died while predicting has already stored its version.
    version = project.versions.filter(job=job).first()
    version = version or train(project, user, Recipe(kind, may_continue=True), progress, job)
    [active] = require_active_versions(project, kind)
    summary = predict(project, user, active, progress, stale_first=True, job=job)
    return format_lazy("{} {}", describe(version), summary)


def _top_up(job: Job, progress: Progress) -> object:
    summaries: list[object] = []
    used: list[ModelVersion] = []
    # Whoever puts another version in use meanwhile is given this job, not a new one.
    while versions := [v for v in require_active_versions(job.project) if v not in used]:
        options = job.options | {"stale_first": True} if used else job.options
        for version in versions:
            summaries.append(
                predict(job.project, job.started_by, version, progress, job=job, **options)
            )
        used += versions
    return format_lazy(" ".join(["{}"] * len(summaries)), *summaries)


def _second_look(job: Job, progress: Progress) -> object:
    [version] = require_active_versions(job.project, ModelKind.JOINT)
    return look_again(job.project, job.started_by, version, progress)


def _try_text(job: Job, progress: Progress) -> object:
    for version in require_active_versions(job.project):
        [found] = archives.load(version).extract([job.options["text"]], progress=progress)
        job.found += [(triple, score, version.pk) for triple, score in found]
    return ""
