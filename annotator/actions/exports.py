from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.contrib.auth.models import User

from annotator.actions.base import log
from annotator.models import Project
from annotator.queries.exports import records
from annotator.queries.graph import edges, nodes
from extraction.formats import cypher, jsonl, spreadsheet


class ExportFormat(NamedTuple):
    content_type: str
    write: Callable[[Project], Iterator[bytes]]


FORMATS = {
    "csv": ExportFormat("text/csv", lambda project: spreadsheet.write_facts(edges(project))),
    "cypher": ExportFormat("text/plain", lambda p: cypher.write(nodes(p), edges(p))),
    "jsonl": ExportFormat("application/jsonl", lambda project: map(jsonl.write, records(project))),
}


def export(project: Project, user: User | None, name: str) -> Iterator[bytes]:
    """Logged, because it shows a manager what blind labelling otherwise hides."""
    log(project, user, "export", format=name)
    return FORMATS[name].write(project)
