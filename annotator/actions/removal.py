"""Taking a document out again, with the text and the facts that only it has."""

from collections import Counter
from collections.abc import Callable, Iterator

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, log, writing
from annotator.actions.graph.evidence import remove_evidence
from annotator.actions.imports.table_rows import remove_names
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Copy, Document, Evidence, Job, Passage, Project
from annotator.models.bulk import execute_each
from annotator.models.corpus import digest_of
from annotator.queries.copies import only_in
from annotator.queries.corpus import last_work, peoples_work
from annotator.queries.imports import rows_of
from extraction.types import Progress, no_progress

MOST_AT_ONCE = 3000  # passages or rows; more take a job
_A_TRANSACTION = 100

_MOVE = """
    UPDATE annotator_passage
    SET document_id = %s, deferred = %s, record_id = %s, line = %s, page = %s, heading = %s
    WHERE id = %s
"""
_MOVE_EVIDENCE = "UPDATE annotator_evidence SET document_id = %s, line = %s WHERE passage_id = %s"
_STAND_ALONE = 'UPDATE annotator_passage SET source_digest = %s, "offset" = 0 WHERE id = %s'

Guard = Callable[[QuerySet[Passage]], None]  # raises if these passages must stay


def delete_document(
    project: Project,
    user: User | None,
    document: Document,
    work_seen: int | None = None,
    rows_seen: int | None = None,
) -> Job | None:
    """`work_seen` is `last_work` as it was when the person was told what goes. None is now."""
    require_no_removal(project)
    # A document that shared its text may have been deleted since.
    if rows_seen is not None and only_in(document).count() > rows_seen:
        raise ConflictError(_("More would go than you were shown. Look again."))
    seen = last_work(only_in(document)) if work_seen is None else work_seen
    _guard_against_work_after(seen)(only_in(document))
    if rows_of(document).count() > MOST_AT_ONCE:
        options = {"name": document.name, "document": document.pk, "work_seen": seen}
        return enqueue(project, user, Job.Kind.REMOVE, options)
    carry_out_deletion(project, user, document, seen)
    return None


def require_no_removal(project: Project) -> None:
    """What that one was to leave, because another document has it too, must stay."""
    if project.jobs.filter(kind=Job.Kind.REMOVE, state__in=Job.UNFINISHED).exists():
        raise ConflictError(_("A document is being removed. Try again when that has finished."))


def carry_out_deletion(
    project: Project,
    user: User | None,
    document: Document,
    work_seen: int,
    progress: Progress = no_progress,
) -> None:
    total, done = rows_of(document).count(), 0
    try:
        guard = _guard_against_work_after(work_seen)
        for removed in removing(document, 0, guard):
            done += removed
            progress("removing", min(1, done / max(total, 1)))
        # Last, so that a document whose deletion is stopped keeps the text that it shares.
        drop_copies(project, document.copies.all())
        done += sum(removing(document, 0, guard))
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
                if not (rows.exists() or document.copies.exists()):
                    project.documents.filter(pk=document.pk).delete()
                return
            if rows.model is Passage:
                ids = _remove_sources(document, ids, guard)
            elif rows.model is Evidence:
                remove_evidence(project, Evidence.objects.filter(pk__in=ids))
            else:
                remove_names(project, document.names.filter(pk__in=ids))
        yield len(ids)


def drop_copies(project: Project, copies: QuerySet[Copy]) -> None:
    while ids := list(copies.values_list("pk", flat=True)[: 20 * _A_TRANSACTION]):
        with writing(project):
            Copy.objects.filter(pk__in=ids).delete()


def _remove_sources(document: Document, ids: list[int], guard: Guard) -> list[int]:
    """Whole, so that stopping halfway leaves none in part. Returns all their passages."""
    project = document.project
    sources = set(Passage.objects.filter(pk__in=ids).values_list("source_digest", flat=True))
    found = dict(
        project.passages.filter(source_digest__in=sources).values_list("pk", "source_digest")
    )
    going = found.keys() - _hand_over(found)
    passages = Passage.objects.filter(pk__in=going)
    guard(passages)
    remove_evidence(project, Evidence.objects.filter(passage__in=going))
    passages.delete()
    return list(found)


def _hand_over(sources: dict[int, int]) -> set[int]:
    """Each of these passages that has copies moves to the earliest. Returns those that moved."""
    copies = Copy.objects.filter(passage__in=sources).select_related("document").order_by("-id")
    first = {copy.passage_id: copy for copy in copies}
    fates = {
        (source, first[pk].document_id if pk in first else 0) for pk, source in sources.items()
    }
    parts = Counter(source for source, _ in fates)
    execute_each(
        _MOVE,
        [
            (c.document_id, not c.document.goes_first, c.record_id, c.line, c.page, c.heading, pk)
            for pk, c in first.items()
        ],
    )
    execute_each(_MOVE_EVIDENCE, [(c.document_id, c.line, pk) for pk, c in first.items()])
    # What is left of a source no longer tiles it. Each piece is then found by its own text.
    pieces = [pk for pk in first if parts[sources[pk]] > 1]
    execute_each(_STAND_ALONE, [(digest_of(f"{sources[pk]}\0{pk}"), pk) for pk in pieces])
    Copy.objects.filter(pk__in=[copy.pk for copy in first.values()]).delete()
    return set(first)


def _guard_against_work_after(seen: int) -> Guard:
    def guard(passages: QuerySet[Passage]) -> None:
        if peoples_work(passages).filter(pk__gt=seen).exists():
            raise ConflictError(
                _("Someone has worked on this document meanwhile. Look again at what would go.")
            )

    return guard
