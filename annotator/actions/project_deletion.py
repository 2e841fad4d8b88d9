"""A project is gone for everyone at once. A job then removes its rows, a few at a time."""

from functools import partial
from typing import Any

from django.apps import apps
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, writing
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.turns import turn
from annotator.models import Job, Project
from annotator.models.bulk import chunks
from annotator.queries.tables import all_rows_of, file_names, keys_of
from extraction.text.names import fold
from extraction.types import Progress

_IDS_AT_ONCE = 500_000


def delete_project(project: Project, typed_name: str) -> None:
    """With its ontology, its files and its log. Accounts stay, and its jobs stop."""
    if fold(typed_name) != fold(project.name):
        raise RefusedError(_("That is not the project’s name. Nothing was deleted."))
    with writing(project):
        project.members.all().delete()
        project.jobs.filter(state__in=Job.UNFINISHED).update(cancel_requested=True)
        enqueue(project, None, Job.Kind.PURGE)
        Project.objects.filter(pk=project.pk).update(deleted=True, slug=f"~{project.pk}")


def purge(job: Job, progress: Progress) -> None:
    """The job's own row goes last, with the project's."""
    everything = all_rows_of(job.project)
    last = (Job, Project, *apps.get_app_config("ontology").get_models())
    large = [rows for rows in everything if rows.model not in last]
    # For each type that goes, SQLite would search every project's rows. The order keeps all whole.
    with connection.constraint_checks_disabled():
        for number, rows in enumerate(large):
            for key in keys_of(rows.model):
                if key.related_model is rows.model:  # then they can go in any order
                    with turn(job.project_id):
                        rows.filter(**{f"{key.name}__isnull": False}).update(**{key.name: F("pk")})
            ids = rows.order_by().values_list("pk", flat=True)
            while some := sorted(ids[:_IDS_AT_ONCE].iterator()):
                for batch in chunks(some):
                    progress("removing", number / len(large))
                    with turn(job.project_id):
                        _remove(rows.model._base_manager.filter(pk__in=batch))
        with turn(job.project_id):
            for rows in everything:  # with what a job that was stopping has added meanwhile
                _remove(rows)


def _remove(rows: QuerySet[Any]) -> None:
    for name in file_names(rows):
        transaction.on_commit(partial(default_storage.delete, name))
    # Django's own delete would load every row, and stop at the first protected one.
    rows._raw_delete(rows.db)
