"""One file's way in. It is read and checked whole before anything is stored."""

from dataclasses import asdict, dataclass
from typing import BinaryIO

from django.contrib.auth.models import User
from django.core.files import File
from django.utils.functional import lazy
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.actions.base import RefusedError, log, with_pauses, writing
from annotator.actions.imports.cutting import batches
from annotator.actions.imports.report import ImportReport
from annotator.actions.imports.storing import Storing
from annotator.actions.imports.table_rows import store_rows
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.members import account_named, add_member
from annotator.models import Job, Project, Role
from annotator.queries.corpus import EVALUATION
from extraction.formats import reading
from extraction.formats.problems import Problem, UnreadableFileError
from extraction.formats.record import Record, SplitName
from extraction.types import Progress, no_progress
from ontology import building, matching


@dataclass(frozen=True)
class ImportOptions:
    format: reading.Format | None = None
    split: SplitName | None = None
    annotator: str = ""
    text_only: bool = False
    extend_ontology: bool = False


def start_import(
    project: Project, user: User, upload: "File[bytes]", options: ImportOptions
) -> Job:
    name = upload.name or ""
    try:
        reading.check_size(upload.size)
    except UnreadableFileError as error:
        raise RefusedError(located(name, error.problem)) from error
    return enqueue(project, user, Job.Kind.IMPORT, {"name": name, **asdict(options)}, upload)


def read_file(project: Project, file: BinaryIO, name: str, options: ImportOptions) -> list[Record]:
    try:
        return reading.read(
            file,
            name,
            project.text_language,
            options.format,
            text_only=options.text_only,
            annotator=options.annotator,
        )
    except UnreadableFileError as error:
        raise RefusedError(lazy(located, str)(name, error.problem)) from error


def import_file(
    project: Project,
    user: User | None,
    file: BinaryIO,
    name: str,
    options: ImportOptions,
    progress: Progress = no_progress,
) -> ImportReport:
    """Safe to repeat: what is already there is recognised, and adds nothing."""
    progress("reading", 0)
    if options.annotator:
        _require_member(project, options.annotator)
    records = read_file(project, file, name, options)
    if records[0].is_table_row and (options.annotator or options.split in EVALUATION):
        message = gettext_noop(
            "A table of facts goes into the graph and is trained on. It cannot be kept for "
            "scoring, or be one person’s annotation."
        )
        raise RefusedError(lazy(located, str)(name, Problem(0, message)))
    with writing(project):
        annotators = _annotators(project, user, records, name)
        if options.extend_ontology:
            building.extend(project.ontology, matching.additions(records, project.catalogue))
    for number, record in enumerate(records):
        progress("reading", number / len(records))
        matching.fit(record, project.catalogue)
        record.split = options.split or record.split
        if not record.text.strip() and not record.is_table_row:
            record.skip(gettext_noop("The text is empty."))

    usable = [record for record in records if record.text.strip()]
    report = ImportReport()
    try:
        if records[0].is_table_row:
            store_rows(project, name, records, report, progress)
        else:
            _store_texts(
                project, Storing(project, user, name, usable, annotators, report), progress
            )
    finally:  # a cancelled import keeps what it has stored
        skipped = sum(len(record.problems) for record in records)
        log(project, user, "import", file=name, passages=report.passages, skipped=skipped)
    report.skipped = [(p.line, _worded(p)) for record in records for p in record.problems]
    return report


def _store_texts(project: Project, storing: Storing, progress: Progress) -> None:
    cut = batches(project, storing.records, storing.report)
    for number, batch in enumerate(with_pauses(cut)):
        progress("storing", number / len(cut))
        with writing(project):
            storing.store(batch)


def located(name: str, problem: Problem) -> str:
    where = _("%(file)s, line %(line)s") % {"file": name, "line": problem.line}
    return f"{where if problem.line else name}: {_worded(problem)}"


def _worded(problem: Problem) -> str:
    return _(problem.template) % problem.values


def _require_member(project: Project, username: str) -> None:
    if not project.members.filter(user__username__iexact=username).exists():
        raise RefusedError(_("“%s” is not a member of this project.") % username)


def _annotators(
    project: Project, user: User | None, records: list[Record], name: str
) -> dict[str, User]:
    """A new name becomes a member without a password. A file gives no known account access."""
    found: dict[str, User] = {}
    for record in records:
        if record.annotator and record.annotator not in found:
            try:
                account = account_named(record.annotator)
            except RefusedError as error:
                values: dict[str, object] = {"item": record.annotator, "reason": error}
                problem = Problem(record.line, "%(item)s: %(reason)s", values)
                raise RefusedError(located(name, problem)) from error
            if account.pk is None:
                account = add_member(project, user, record.annotator, Role.ANNOTATOR).user
            found[record.annotator] = account
    return found
