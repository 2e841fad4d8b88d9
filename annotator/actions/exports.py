from collections.abc import Callable, Iterable, Iterator
from functools import partial
from tempfile import TemporaryFile
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError, log, writing
from annotator.actions.jobs.catching_up import require_caught_up
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Download, Job, Project
from annotator.models.bulk import chunks, one_moment
from annotator.queries.distant import distant_set
from annotator.queries.exports import annotations_of, annotators, answers, current_download, records
from annotator.queries.graph.choice import EVERYTHING, Choice
from annotator.queries.graph.exporting import exported
from extraction.distant import opennre
from extraction.formats import cypher, doccano, jsonl, neo4j, spreadsheet, turtle
from extraction.formats import opennre as pairs
from extraction.formats.graph import Graph
from extraction.formats.zipping import zipped
from extraction.types import Progress


class GraphFormat(NamedTuple):
    content_type: str
    suffix: str
    write: Callable[[Graph], Iterator[bytes]]
    title: str
    about: object


class ExportFormat(NamedTuple):
    """Of the labelled text."""

    content_type: str
    suffix: str
    write: Callable[[Project], Iterator[bytes]]
    title: str = ""
    about: object = ""


def _gathered(lines: Iterable[bytes]) -> Iterator[bytes]:
    """A server spends more on sending a chunk than on a line."""
    return map(b"".join, chunks(lines))


def _doccano_by_person(project: Project) -> Iterator[bytes]:
    return zipped(
        (f"{name}.jsonl", _gathered(map(doccano.write, annotations_of(project, name))))
        for name in annotators(project)
    )


def _opennre_by_split(project: Project) -> Iterator[bytes]:
    schema = project.catalogue.schema

    def lines(split: str) -> Iterator[bytes]:
        for record in answers(project, split):
            yield from pairs.write(record, schema)

    splits = [split for split in pairs.FILES if next(lines(split), None)]
    files = [(pairs.FILES[split], _gathered(lines(split))) for split in splits]
    return zipped([(pairs.CLASSES_FILE, [pairs.classes(schema)]), *files])


FORMATS: dict[str, GraphFormat | ExportFormat] = {
    "csv": GraphFormat(
        "text/csv",
        "csv",
        spreadsheet.write_facts,
        "CSV",
        _("A table for Excel: one row a fact, with its source and a quoted sentence."),
    ),
    "cypher": GraphFormat(
        "text/plain",
        "cypher",
        cypher.write,
        "Cypher",
        _("A script for Neo4j’s cypher-shell. It can be run again to bring a database up to date."),
    ),
    "neo4j": GraphFormat(
        "application/zip",
        "neo4j.zip",
        neo4j.write,
        "Neo4j CSV",
        _("Files for neo4j-admin, with the command: the quickest way to fill an empty database."),
    ),
    "turtle": GraphFormat(
        "text/turtle", "ttl", turtle.write, "Turtle", _("RDF, with the ontology in OWL.")
    ),
    "jsonl": ExportFormat(
        "application/jsonl",
        "jsonl",
        lambda p: _gathered(map(jsonl.write, records(p))),
        "Tripleloom JSONL",
        _("Every passage with its labels. Importing it gives the same state."),
    ),
    "doccano": ExportFormat(
        "application/jsonl",
        "doccano.jsonl",
        lambda p: _gathered(map(doccano.write, answers(p))),
        "doccano JSONL",
        _("Every passage with its answer, as doccano imports it."),
    ),
    "doccano-annotators": ExportFormat(
        "application/zip",
        "doccano.zip",
        _doccano_by_person,
        "doccano ZIP",
        _("Each annotator’s own work in a file of its own, as doccano exports it."),
    ),
    "opennre": ExportFormat(
        "application/zip",
        "opennre.zip",
        _opennre_by_split,
        "OpenNRE",
        _("The answers as pairs for OpenNRE, with a file for each split."),
    ),
    "distant": ExportFormat("application/zip", "zip", lambda p: opennre.write(distant_set(p))),
}


def export(
    project: Project, user: User | None, name: str, choice: Choice = EVERYTHING, prune: bool = False
) -> Iterator[bytes]:
    """Logged, because it shows a manager what blind labelling otherwise hides."""
    kind = FORMATS[name]
    if prune and name != "cypher":
        raise RefusedError(_("Only the Cypher script can prune."))
    if prune and not choice.is_everything:
        raise RefusedError(
            _("Pruning needs the whole graph: it would remove what a filter leaves out.")
        )
    if isinstance(kind, ExportFormat) and not choice.is_everything:
        raise RefusedError(_("Only exports of the graph can be filtered."))
    require_caught_up(project)
    log(project, user, "export", format=name)
    if isinstance(kind, ExportFormat):
        return _at_one_moment(lambda: kind.write(project))
    return _at_one_moment(lambda: kind.write(exported(project, choice, prune)))


def request_download(project: Project, user: User | None) -> Job:
    with writing(project):
        waiting = project.jobs.filter(kind=Job.Kind.DOWNLOAD, state=Job.State.QUEUED).first()
        return waiting or enqueue(project, user, Job.Kind.DOWNLOAD)


def prepare_download(project: Project, progress: Progress) -> object:
    download = Download(project=project, started_at=timezone.now())
    with TemporaryFile() as file:
        for chunk in opennre.write(distant_set(project, watch=partial(progress, "distant"))):
            progress("distant", 1)
            file.write(chunk)
        download.file.save(f"{project.slug}.zip", File(file), save=False)
    with writing(project):
        for earlier in Download.objects.filter(project=project):
            transaction.on_commit(partial(earlier.file.delete, save=False))
            earlier.delete()
        download.save()
    return _("The download is ready.")


def prepared_download(project: Project, user: User | None) -> Iterator[bytes] | None:
    """The format "distant" for a request, which cannot wait. None until a job has made it."""
    if (download := current_download(project)) is None:
        return None
    log(project, user, "export", format="distant")
    return _content(download)


def _content(download: Download) -> Iterator[bytes]:
    with download.file.open("rb") as file:
        yield from file.chunks()


def _at_one_moment(write: Callable[[], Iterator[bytes]]) -> Iterator[bytes]:
    """Or an edge could lead to an unwritten node, or a complete passage lack its verdicts."""
    with one_moment():
        yield from write()
