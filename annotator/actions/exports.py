from collections.abc import Callable, Iterator
from typing import NamedTuple

from django.contrib.auth.models import User

from annotator.actions.base import log
from annotator.models import Project
from annotator.queries.distant import distant_set
from annotator.queries.exports import records
from annotator.queries.graph import edges, nodes
from extraction.distant import opennre
from extraction.formats import cypher, jsonl, spreadsheet


class ExportFormat(NamedTuple):
    content_type: str
    suffix: str
    write: Callable[[Project], Iterator[bytes]]


FORMATS = {
    "csv": ExportFormat("text/csv", "csv", lambda p: spreadsheet.write_facts(edges(p))),
    "cypher": ExportFormat("text/plain", "cypher", lambda p: cypher.write(nodes(p), edges(p))),
    "jsonl": ExportFormat("application/jsonl", "jsonl", lambda p: map(jsonl.write, records(p))),
    "distant": ExportFormat("application/zip", "zip", lambda p: opennre.write(distant_set(p))),
}


def export(project: Project, user: User | None, name: str) -> Iterator[bytes]:
    """Logged, because it shows a manager what blind labelling otherwise hides."""
    log(project, user, "export", format=name)
    return FORMATS[name].write(project)
