"""Taking a document out again, with the facts that only it supports."""

from collections.abc import Callable, Iterator

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, log, with_pauses, writing
from annotator.actions.graph.evidence import remove_evidence
from annotator.actions.imports.table_rows import remove_names
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Document, Evidence, Job, Passage, Project
from annotator.queries.corpus import last_work, peoples_work
from annotator.queries.imports import rows_of
from extraction.types import Progress, no_progress

MOST_AT_ONCE = 3000  # passages or rows; more take a job
_A_TRANSACTION = 100

Guard = Callable[[QuerySet[Passage]], None]  # raises if these passages must stay


def delete_document(
    project: Project, user: User | None, document: Document, work_seen: int | None = None
) -> Job | None:
    """`work_seen` is `last_work` as it was when the person was told what goes. None is now."""
    seen = last_work(document.passages.all()) if work_seen is None else work_seen
    _guard_against_work_after(seen)(document.passages.all())
    if rows_of(document).count() > MOST_AT_ONCE:
        options = {"name": document.name, "document": document.pk, "work_seen": seen}
        return enqueue(project, user, Job.Kind.REMOVE, options)
    carry_out_deletion(project, user, document, seen)
    return None


def carry_out_deletion(
    project: Project,
    user: User | None,
    document: Document,
    work_seen: int,
    progress: Progress = no_progress,
) -> None:
    total, done = rows_of(document).count(), 0
    try:
        for removed in with_pauses(removing(document, 0, _guard_against_work_after(work_seen))):
            done += removed
            progress("removing", done / max(total, 1))
    finally:
        with writing(project):
            log(project, user, "delete_document", file=document.name, rows=done)


def removing(document: Document, after_id: int, guard: Guard) -> Iterator[int]:
    """Removes its rows after that one, then itself if it is empty. Yields how many at a time."""
    project = document.project
    while True:
        with writing(project):
            rows = rows_of(document)
            ids = list(rows.filter(pk__gt=after_id).values_list("pk", flat=True)[:_A_TRANSACTION])
            if not ids:
                if not rows.exists():
                    project.documents.filter(pk=document.pk).delete()
                return
            if rows.model is Passage:
                # Whole sources, so that stopping halfway leaves none in part.
                sources = list(
                    Passage.objects.filter(pk__in=ids).values_list("source_digest", flat=True)
                )
                found = project.passages.filter(source_digest__in=set(sources))
                ids = list(found.values_list("pk", flat=True))
                passages = Passage.objects.filter(pk__in=ids)
                guard(passages)
                remove_evidence(project, Evidence.objects.filter(passage__in=ids))
                passages.delete()
            elif rows.model is Evidence:
                remove_evidence(project, Evidence.objects.filter(pk__in=ids))
            else:
                remove_names(project, document.names.filter(pk__in=ids))
        yield len(ids)


def _guard_against_work_after(seen: int) -> Guard:
    def guard(passages: QuerySet[Passage]) -> None:
        if peoples_work(passages).filter(pk__gt=seen).exists():
            raise ConflictError(
                _("Someone has worked on this document meanwhile. Look again at what would go.")
            )

    return guard
