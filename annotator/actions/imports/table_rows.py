"""A fact table's rows become evidence. They are no passages: nobody labels or reviews them."""

from django.contrib.auth.models import User
from django.utils.translation import gettext_noop

from annotator.actions.base import log, with_pauses, writing
from annotator.actions.graph import fact_ids, remove_evidence
from annotator.actions.imports.report import ImportReport
from annotator.models import Document, Evidence, Project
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
        lines, facts = zip(*rows[first : first + _ROWS_A_TRANSACTION], strict=True)
        with writing(project):
            table, _ = project.documents.get_or_create(
                name=name[-255:], digest=digest, is_table=True
            )
            first_lines = dict(reversed(list(zip(fact_ids(project, facts), lines, strict=True))))
            for known in table.rows.filter(fact__in=first_lines).values_list("fact", flat=True):
                del first_lines[known]
            Evidence.objects.bulk_create(
                Evidence(fact_id=fact, table=table, line=line) for fact, line in first_lines.items()
            )
        report.facts += len(first_lines)
        report.known_facts += len(facts) - len(first_lines)


def remove_table(project: Project, user: User, table: Document) -> None:
    """Its facts leave the graph, unless they have other evidence."""
    with writing(project):
        ids = list(table.rows.values_list("pk", flat=True))
        for first in range(0, len(ids), _ROWS_A_TRANSACTION):
            remove_evidence(ids[first : first + _ROWS_A_TRANSACTION])
        table.delete()
        log(project, user, "remove_table", file=table.name, rows=len(ids))
