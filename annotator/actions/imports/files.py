"""A file's way in. It is read and checked whole before anything is stored."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import BinaryIO

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.utils.functional import lazy
from django.utils.translation import gettext_noop, override

from annotator.actions.agreement import sum_ahead
from annotator.actions.base import RefusedError, log, refusing, writing
from annotator.actions.imports.checks import check_size, check_survey, checked
from annotator.actions.imports.options import ImportOptions as ImportOptions
from annotator.actions.imports.pace import in_bulk
from annotator.actions.imports.report import ImportReport, Outcome, located
from annotator.actions.imports.storing import store_texts
from annotator.actions.imports.survey import Survey
from annotator.actions.imports.table_rows import store_rows
from annotator.actions.jobs.catching_up import require_caught_up
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.members import account_named, add_member
from annotator.models import Import, ImportedFile, Job, Project, Role
from extraction.formats import batches
from extraction.formats.entries import Entry, person_named_by
from extraction.formats.problems import UnreadableFileError
from extraction.formats.reading import Reading
from extraction.formats.record import Record
from extraction.types import Progress, Stage, no_progress
from ontology import building
from ontology.additions import additions
from ontology.matching import Matcher

_READING_SHARE = 0.2  # of a file's time, roughly


def start_import(
    project: Project, user: User, upload: "File[bytes]", options: ImportOptions
) -> Job:
    name = upload.name or ""
    check_size(name, upload.size)
    options = checked(project, options)
    return enqueue(project, user, Job.Kind.IMPORT, {"name": name, **asdict(options)}, upload)


def import_file(
    project: Project,
    user: User | None,
    file: BinaryIO,
    name: str,
    options: ImportOptions,
    progress: Progress = no_progress,
    job: Job | None = None,
) -> ImportReport:
    """A file, or a ZIP of them. Refused only if none of them can be read.

    Safe to repeat: what is already there is recognised, and adds nothing.
    """
    entries = batches.in_file(file, name)
    files = list(import_entries(project, user, entries, name, options, progress, job))
    if all(result.state == ImportedFile.State.FAILED for result in files):
        raise RefusedError(lazy(lambda: files[0].message, str)())
    imported = files[0].part_of
    return ImportReport(**asdict(imported.counts), imported=imported)


def import_entries(
    project: Project,
    user: User | None,
    entries: Iterable[Entry],
    name: str,
    options: ImportOptions,
    progress: Progress = no_progress,
    job: Job | None = None,
) -> Iterator[ImportedFile]:
    """Each file has its own result, and the others go on."""
    options = checked(project, options)
    progress("reading", 0)
    with writing(project):
        # A job that is tried again goes on with the same import, so that one undo takes all of it.
        imported = job.imports.first() if job else None
        imported = imported or project.imports.create(job=job, user=user, name=name[-255:])
    for entry in entries:
        with writing(project):
            result = imported.files.create(name=entry.name)
        try:
            with refusing(), in_bulk(), entry.reading(project.text_language, options) as reading:
                _import(imported, result, entry, reading, options, _within(entry, progress))
            result.state = ImportedFile.State.DONE
        except (UnreadableFileError, RefusedError) as error:
            result.state, result.failure = ImportedFile.State.FAILED, _explained(entry.name, error)
        finally:  # a cancelled import keeps what it has stored
            _finish(project, result)
        yield result
    sum_ahead(project)


def survey_of(project: Project, entry: Entry, reading: Reading, options: ImportOptions) -> Survey:
    person = person_named_by(entry) if options.annotator_per_file else entry.person
    return Survey(reading, project.text_language, options, person)


def _import(
    imported: Import,
    result: ImportedFile,
    entry: Entry,
    reading: Reading,
    options: ImportOptions,
    progress: Progress,
) -> None:
    project = imported.project
    progress("reading", 0)
    survey = survey_of(project, entry, reading, options)
    survey.take(reading.records(), progress)
    result.format = reading.format or ""
    check_survey(survey, result.format, options)
    outcome = Outcome(project, result, survey.digest, options.tags)
    with writing(project):
        authors = _authors(project, imported.user, survey.people)
        project.ontology.refresh_from_db(fields=["revision"])
        matcher = Matcher(project.catalogue, options)
        if added := additions(matcher, survey.usage, project.text_language):
            require_caught_up(project)  # or a pair that is being removed might come back
            building.extend(project.ontology, added)
            matcher = Matcher(project.catalogue, options)
        outcome.tag_earlier_copy()
    done = 0

    def fitted() -> Iterator[Record]:
        nonlocal done
        for record in survey.records():
            if not record.is_bare:
                matcher.fit(record)
            if not (record.text.strip() or record.problems):
                record.report("text", gettext_noop("The text is empty."))
            yield record
            done += 1

    if result.format in ("facts", "aliases"):
        steps = store_rows(outcome, fitted())
    else:
        steps = store_texts(outcome, fitted(), survey, authors)
    for _step in steps:
        progress("storing", done / survey.size)


def _finish(project: Project, result: ImportedFile) -> None:
    with writing(project):
        result.save(update_fields=["format", "state", "failure"])
        result.refresh_from_db()  # without what a transaction that failed had counted
        if result.state != ImportedFile.State.FAILED or result.tally:
            log(project, result.part_of.user, "import", file=result.name, **result.tally)


def _within(entry: Entry, progress: Progress) -> Progress:
    """From one file's two stages to the whole batch."""
    start, end = entry.share

    def report(stage: Stage, done: float) -> None:
        is_reading = stage == "reading"
        done = done * _READING_SHARE if is_reading else done + (1 - done) * _READING_SHARE
        progress(stage, start + (end - start) * done)

    return report


def _explained(name: str, error: UnreadableFileError | RefusedError) -> dict[str, str]:
    wordings = {}
    for language, _name in settings.LANGUAGES:
        with override(language):
            if isinstance(error, UnreadableFileError):
                wordings[language] = located(name, error.problem)
            else:
                wordings[language] = f"{name}: {error}"
    return wordings


def _authors(project: Project, user: User | None, people: dict[str, int]) -> dict[str, User]:
    """A new name becomes a member without a password. A file gives no known account access."""
    found: dict[str, User] = {}
    for name, line in people.items():
        try:
            account = account_named(name)
        except RefusedError as error:
            raise UnreadableFileError(
                line, "%(name)s: %(why)s", name=name[:80], why=error
            ) from error
        if account.pk is None:
            account = add_member(project, user, name, Role.ANNOTATOR).user
        found[name] = account
    return found
