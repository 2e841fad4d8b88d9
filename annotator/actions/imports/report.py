"""One file's result, kept as its import goes along."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from functools import cached_property

import msgspec
from django.conf import settings
from django.db.models import Max
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, override

from annotator.actions.base import RefusedError
from annotator.models import Document, Import, ImportedFile, LeftOut, Project, Tag
from annotator.models.bulk import insert
from annotator.models.imports import Counts
from annotator.models.sql import rows, update
from annotator.queries.imports import left_out, rows_of
from extraction.formats.problems import Problem
from extraction.formats.record import Record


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
        self.holders: set[int] = set()  # documents in which its text has turned up
        self._noted: set[int] = set()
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
        self.file.document = document
        self.file.after_id = rows_of(document).aggregate(last=Max("id"))["last"] or 0
        self.file.save(update_fields=["document", "after_id"])
        return document

    def tag_earlier_copy(self) -> Document | None:
        if document := self.project.documents.filter(**self._identity).first():
            self._tag(document)
        return document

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
        if found := self.holders - self._noted:
            self._noted |= found
            self._note_sharing(found)
        self.file.tally = {name: count for name, count in asdict(self.counts).items() if count}
        update(self.file, "tally")

    def _note_sharing(self, ids: set[int]) -> None:
        others = list(self.project.documents.filter(pk__in=ids).exclude(**self._identity))
        self.file.shares_with.add(*others)
        untagged = gettext_noop(
            "Some of its text is already in this document, and keeps that one’s tags."
        )
        notes = [Problem(0, untagged, {}, "note", other.name) for other in others if self._tags]
        self.list_problems([Record("", problems=notes)])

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
