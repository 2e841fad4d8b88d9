"""A fact table's rows become evidence. They are no passages: nobody labels or reviews them."""

from django.contrib.auth.models import User
from django.utils.translation import gettext_noop

from annotator.actions.base import log, with_pauses, writing
from annotator.actions.graph.evidence import add_rows, remove_evidence
from annotator.actions.imports.report import ImportReport
from annotator.models import Document, Project
from annotator.models.corpus import digest_of
from extraction.formats.record import Record
from extraction.types import Labels, Progress

_ROWS_A_TRANSACTION = 400


def store_rows(
    project: Project, name: str, records: list[Record], report: ImportReport, progress: Progress
) -> None:
    rows = []
    for record in records:
        triples = (record.labels or Labels()).triples
        rows += [(record.line, triple.fact_in(record.text)) for triple in triples]
        if not triples and not record.problems:
            record.skip(gettext_noop("NA is no fact, so it does not enter the graph."))
    report.facts, digest = 0, digest_of(repr(rows))
    for first in with_pauses(range(0, len(rows), _ROWS_A_TRANSACTION)):
        progress("storing", first / len(rows))
        lines = rows[first : first + _ROWS_A_TRANSACTION]
        with writing(project):
            table, _ = project.documents.get_or_create(
                name=name[-255:], digest=digest, is_table=True
            )
            added = add_rows(project, table, lines)
        report.facts += added
        report.known_facts += len(lines) - added


def remove_table(project: Project, user: User, table: Document) -> None:
    """Its facts leave the graph, unless they have other evidence."""
    with writing(project):
        rows = remove_evidence(project, table.evidence.all())
        table.delete()
        log(project, user, "remove_table", file=table.name, rows=rows)
