"""One file's result, kept as its import goes along."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property

import msgspec
from django.conf import settings
from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import override

from annotator.actions.base import RefusedError
from annotator.models import Document, Import, ImportedFile, LeftOut, Project, Tag
from annotator.models.bulk import execute_each, insert
from annotator.models.imports import Counts
from annotator.models.sql import rows, update
from annotator.queries.imports import left_out, rows_of
from extraction.formats.problems import Problem
from extraction.formats.record import Record

_COPY = """
    INSERT INTO annotator_copy (passage_id, document_id, source_id, record_id, line, page, heading)
    VALUES (%s, %s, %s, %s, %s, %s, %s) ON CONFLICT DO NOTHING
"""


@dataclass
class ImportReport(Counts):
    """The counts of all of an import's files together."""

    imported: Import = field(kw_only=True)

    @property
    def skipped(self) -> list[tuple[int, str]]:
        return [(row.line, row.worded) for row in left_out(self.imported).exclude(item="note")]


class Outcome:
    """What storing adds to. Its methods run inside `writing`."""

    def __init__(self, project: Project, file: ImportedFile, digest: int, tags: list[str]) -> None:
        self.project, self.file, self.counts = project, file, Counts()
        self._tags = tags
        self._document_id = 0  # of its own document, if there is one yet
        self._identity: dict[str, object] = {
            "digest": digest,
            "is_table": file.format in ("facts", "aliases"),
        }

    @cached_property
    def document(self) -> Document:
        """The same content under any name is the same document, which this import may finish."""
        document = self.tag_earlier_copy()
        if document is None:
            document = self.project.documents.create(name=self.file.name[-255:], **self._identity)
            self._tag(document)
        self.file.document, self._document_id = document, document.pk
        self.file.after_id = rows_of(document).aggregate(last=Max("id"))["last"] or 0
        self.file.save(update_fields=["document", "after_id"])
        return document

    def tag_earlier_copy(self) -> Document | None:
        if document := self.project.documents.filter(**self._identity).first():
            self._document_id = document.pk
            self._tag(document)
        return document

    def note_copies(self, found: Iterable[tuple[int, int, Record, int]]) -> None:
        """Each is a stored passage, its document, a record with its text, and where in that."""
        copies = [
            (pk, self.document.pk, self.file.pk, r.id, *r.place_of(start)[1:], r.heading)
            for pk, document, r, start in found
            if document != self._document_id
        ]
        execute_each(_COPY, copies)

    def require_document(self) -> None:
        """Someone may have deleted it since the last batch."""
        pk = self.file.document_id
        if pk and not rows("SELECT 1 FROM annotator_document WHERE id = %s", [pk]):
            raise RefusedError(_("The document was deleted meanwhile."))

    def list_problems(self, records: Iterable[Record]) -> None:
        problems = [problem for record in records for problem in record.problems]
        if not problems:
            return
        reasons: list[dict[str, str]] = [{} for _problem in problems]
        for language, _name in settings.LANGUAGES:
            with override(language):
                for wordings, problem in zip(reasons, problems, strict=True):
                    wordings[language] = worded(problem)
        listed = (
            {
                "source_id": self.file.pk,
                "file": problem.file or self.file.name,
                "line": problem.line,
                "item": problem.item,
                "about": problem.about,
                "reasons": msgspec.json.encode(wordings).decode(),
            }
            for problem, wordings in zip(problems, reasons, strict=True)
        )
        insert(LeftOut, listed)
        notes = sum(problem.item == "note" for problem in problems)
        self.counts.notes += notes
        self.counts.left_out += len(problems) - notes

    def save(self) -> None:
        """In each batch's transaction, so that the counts are true wherever the import stops."""
        self.file.tally = {name: count for name, count in asdict(self.counts).items() if count}
        update(self.file, "tally")

    def _tag(self, document: Document) -> None:
        tags = (Tag(document=document, name=name) for name in self._tags)
        Tag.objects.bulk_create(tags, ignore_conflicts=True)


def worded(problem: Problem) -> str:
    return _(problem.template) % problem.values


def located(name: str, problem: Problem) -> str:
    where = _("%(file)s, line %(line)s") % {"file": name, "line": problem.line}
    return ": ".join(
        filter(None, (where if problem.line else name, problem.about, worded(problem)))
    )
