from celery import shared_task
from django.utils.functional import lazy
from django.utils.translation import gettext, gettext_lazy

from annotator.actions.imports.files import ImportOptions, import_file
from annotator.actions.imports.undoing import carry_out_undo
from annotator.actions.jobs.running import run_job
from annotator.actions.removal import carry_out_deletion
from annotator.models import ImportedFile, Job
from extraction.types import Progress


@shared_task(name="tripleloom.import")
def import_upload(job_id: int) -> None:
    run_job(job_id, _import)


@shared_task(name="tripleloom.remove")
def remove(job_id: int) -> None:
    run_job(job_id, _remove)


def _import(job: Job, progress: Progress) -> object:
    options = dict(job.options)
    name = options.pop("name")
    with job.upload.open("rb") as file:
        how = ImportOptions(**options)
        report = import_file(job.project, job.started_by, file, name, how, progress, job)
    failed = report.imported.files.filter(state=ImportedFile.State.FAILED).count()

    def summary() -> str:
        failures = gettext("Files that could not be read: %s.") % failed
        return f"{report.summary()} {failures}" if failed else report.summary()

    return lazy(summary, str)()


def _remove(job: Job, progress: Progress) -> object:
    project, user, options = job.project, job.started_by, job.options
    for document in project.documents.filter(pk=options.get("document")):
        carry_out_deletion(project, user, document, options["work_seen"], progress)
    for imported in project.imports.filter(pk=options.get("import"), undone=False):
        carry_out_undo(project, user, imported, progress)
    return gettext_lazy("Removed.")
