from collections.abc import Iterator

from django.db.models import Prefetch, QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from annotator.models import (
    Document,
    Evidence,
    Import,
    ImportedFile,
    LeftOut,
    ListedName,
    Member,
    Passage,
    Project,
    Upload,
)
from extraction.formats import spreadsheet

IMPORTED_LABELS = "import_labels"  # in the change log, where it is nobody's work


def access_import(project: Project, import_id: int) -> Import:
    return get_object_or_404(project.imports.select_related("user", "job"), pk=import_id)


def access_upload(member: Member, upload_id: int) -> Upload:
    return get_object_or_404(member.project.uploads, pk=upload_id, user=member.user)


def imports(project: Project) -> QuerySet[Import]:
    files = Prefetch("files", ImportedFile.objects.order_by("id"))
    return project.imports.select_related("user", "job").prefetch_related(files).order_by("-id")


def left_out(imported: Import) -> QuerySet[LeftOut]:
    return LeftOut.objects.filter(source__part_of=imported).order_by("source", "line", "id")


def rows_of(document: Document) -> QuerySet[Passage] | QuerySet[Evidence] | QuerySet[ListedName]:
    """What a document consists of."""
    if not document.is_table:
        return document.passages.all()
    return document.names.all() if document.names.exists() else document.evidence.all()


def report_of(imported: Import) -> Iterator[bytes]:
    """As CSV: the files that could not be read, then each item that was left out of the others."""
    language = get_language()  # it is streamed after the request has ended

    def rows() -> Iterator[tuple[object, ...]]:
        for file in imported.files.filter(state=ImportedFile.State.FAILED).order_by("id"):
            yield file.name, "", whole, "", file.failure.get(language, "")
        for row in left_out(imported).iterator():
            yield (
                row.file,
                row.line or "",
                items[row.item],
                row.about,
                row.reasons.get(language, ""),
            )

    whole, items = _("File"), {item: str(label) for item, label in LeftOut.ITEMS.items()}
    return spreadsheet.write((_("File"), _("Line"), _("Kind"), _("Item"), _("Reason")), rows())
