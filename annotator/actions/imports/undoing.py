"""An import can be taken back while nobody has worked on what it brought or changed."""

from collections.abc import Iterator
from functools import partial

from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.imports import snapshots
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.removal import MOST_AT_ONCE, drop_copies, removing, require_no_removal
from annotator.actions.seats import CLAIM_LASTS
from annotator.models import (
    Annotation,
    Attachment,
    Copy,
    Import,
    ImportedFile,
    Job,
    Passage,
    Project,
)
from annotator.queries.corpus import peoples_work
from annotator.queries.ontology.terms import narrowed_since
from extraction.types import Progress, no_progress

_RESTORED_A_TRANSACTION = 10


def undo(project: Project, user: User | None, imported: Import) -> Job | None:
    """Types and members that it added stay."""
    if reason := obstacle(imported, user):
        raise RefusedError(reason)
    require_no_removal(project)
    if _size(imported) > MOST_AT_ONCE:
        return enqueue(
            project, user, Job.Kind.REMOVE, {"name": imported.name, "import": imported.pk}
        )
    carry_out_undo(project, user, imported)
    return None


def evident_obstacle(imported: Import, user: User | None) -> str:
    """A large import is searched for one only when someone asks to undo it."""
    is_quick = imported.undone or _size(imported) <= MOST_AT_ONCE
    return obstacle(imported, user) if is_quick else ""


def obstacle(imported: Import, user: User | None) -> str:
    """Why it cannot be undone, if so."""
    if imported.undone:
        return _("This import has been undone.")
    if imported.job and imported.job.unfinished:
        return _("This import is still running. Cancel it first.")
    if imported.attachments.exists() and narrowed_since(imported.project, imported.created_at):
        return _(
            "The ontology has changed since, so the labels that it replaced may no longer fit."
        )
    files = imported.files.exclude(document=None)
    later = ImportedFile.objects.filter(
        document__in=files.values("document"), part_of__gt=imported.pk
    )
    if any(file.counts.has_added for file in later.filter(part_of__undone=False)):
        return _("A later import has added to this one. Undo that first.")
    own = files.filter(document=OuterRef("document"), after_id__lt=OuterRef("pk"))
    brought = Passage.objects.filter(Exists(own), document__in=files.values("document"))
    if copy := Copy.objects.filter(passage__in=brought, source__part_of__gt=imported.pk).first():
        name = copy.source.name
        return _("%s came later, and has some of the same text. Undo its import first.") % name
    changed = Passage.objects.filter(pk__in=imported.attachments.values("passage"))
    return _obstacle_among(imported, user, brought) or _obstacle_among(imported, user, changed)


def carry_out_undo(
    project: Project, user: User | None, imported: Import, progress: Progress = no_progress
) -> None:
    total, done = _size(imported), 0
    for removed in _steps(project, user, imported):
        done += removed
        progress("removing", min(done / max(total, 1), 1))
    with writing(project):
        imported.undone = True
        imported.save(update_fields=["undone"])
        log(project, user, "undo_import", file=imported.name)


def _steps(project: Project, user: User | None, imported: Import) -> Iterator[int]:
    guard = partial(_guard, imported, user)
    while imported.attachments.exists():
        with writing(project):
            some = list(imported.attachments.select_related("passage")[:_RESTORED_A_TRANSACTION])
            guard(Passage.objects.filter(pk__in=[attachment.passage_id for attachment in some]))
            for attachment in some:
                snapshots.restore(project, attachment)
        yield len(some)
    drop_copies(project, Copy.objects.filter(source__part_of=imported))
    for file in imported.files.exclude(document=None).select_related("document").order_by("-id"):
        if file.document:
            yield from removing(file.document, file.after_id, guard)


def _guard(imported: Import, user: User | None, passages: QuerySet[Passage]) -> None:
    if reason := _obstacle_among(imported, user, passages):
        raise ConflictError(reason)


def _obstacle_among(imported: Import, user: User | None, passages: QuerySet[Passage]) -> str:
    if peoples_work(passages).exists():
        return _("People have worked on its passages, so it cannot be undone.")
    claims = imported.project.annotations.filter(
        state=Annotation.State.CLAIMED, claimed_at__gt=timezone.now() - CLAIM_LASTS
    )
    if claim := claims.exclude(annotator=user).filter(passage__in=passages).first():
        return _("%s is labelling one of its passages just now.") % claim.annotator.username
    if Attachment.objects.filter(passage__in=passages, made_by__gt=imported.pk).exists():
        return _("A later import has added to this one. Undo that first.")
    return ""


def _size(imported: Import) -> int:
    counts = imported.counts
    # Putting a passage back, or taking a name away, is ten times the work of removing a row.
    slow = imported.attachments.count() + counts.names + counts.aliases
    return counts.passages + counts.facts + counts.known_texts // 10 + 10 * slow
