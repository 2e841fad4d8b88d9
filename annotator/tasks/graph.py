from typing import cast

import msgspec
from celery import shared_task
from django.contrib.auth.models import User
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.graph.following import catch_up
from annotator.actions.jobs.running import run_job
from annotator.actions.ontology import migrating
from annotator.models import Job
from annotator.queries.graph.duplicates import compare_many
from annotator.queries.ontology.surveys import survey_to_keep
from extraction.types import Progress
from ontology.migration import Migration


@shared_task(name="tripleloom.refile")
def refile(job_id: int) -> None:
    run_job(job_id, _refile)


@shared_task(name="tripleloom.duplicates")
def find_duplicates(job_id: int) -> None:
    run_job(job_id, _find_duplicates)


@shared_task(name="tripleloom.survey")
def survey(job_id: int) -> None:
    run_job(job_id, _survey)


@shared_task(name="tripleloom.migrate")
def migrate(job_id: int) -> None:
    run_job(job_id, _migrate)


def _refile(job: Job, progress: Progress) -> object:
    catch_up(job.project, job.options["entities"], progress)
    return _("The graph has caught up.")


def _find_duplicates(job: Job, progress: Progress) -> object:
    found = compare_many(job.project, progress)
    job.found = [found.pairs, found.compared, found.compared_all]
    return format_lazy(_("Names compared: {names}."), names=found.compared)


def _survey(job: Job, progress: Progress) -> object:
    migration = Migration.from_json(job.options["migration"])
    job.found = [msgspec.to_builtins(survey_to_keep(job.project, migration, progress))]
    return _("Counted.")


def _migrate(job: Job, progress: Progress) -> object:
    migration, last_fact = Migration.from_json(job.options["migration"]), job.options["last_fact"]
    migrating.migrate(job.project, cast(User, job.started_by), migration, last_fact, progress)
    return _("The graph has caught up.")
