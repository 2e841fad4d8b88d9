import json
import sys
from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.actions.imports.report import located
from annotator.actions.training import archives
from annotator.actions.training.requests import require_active_versions
from annotator.management.base import ProjectCommand, progress_bar
from annotator.management.reading import add_text_arguments
from annotator.models import ModelKind, Project
from extraction.distant.watch import as_progress, part
from extraction.formats import batches, jsonl
from extraction.formats.choices import Choices
from extraction.formats.problems import UnreadableFileError
from extraction.formats.record import Record
from extraction.types import Labels, Prediction

_AT_A_TIME = 1000  # records for the joint extractor; bags are formed over the whole file


class Command(ProjectCommand):
    help = "Write a file's records with the active model's triples to stdout. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        add_text_arguments(parser)
        parser.add_argument("--model", choices=ModelKind.values, default=ModelKind.JOINT)
        parser.add_argument("--min-score", type=float, help="default: the best-F1 threshold")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        path, min_score = options["file"], options["min_score"]
        if min_score is not None and not 0 <= min_score <= 1:
            raise CommandError("--min-score is a number from 0 to 1.")
        choices = Choices(options["format"], text_only=True, text_column=options["text_column"])
        # The whole file is checked before anything is written, and waits on disk meanwhile.
        with TemporaryFile() as spool:
            count = 0
            for record in self._records(project, path, choices):
                spool.write(json.dumps([record.id, record.text]).encode() + b"\n")
                count += 1
            [version] = require_active_versions(project, options["model"])
            predictor = archives.load(version)
            size = _AT_A_TIME if version.kind == ModelKind.JOINT else max(1, count)
            spool.seek(0)
            with progress_bar() as progress:
                for first in range(0, count, size):
                    ids, texts = zip(*map(json.loads, islice(spool, size)), strict=True)
                    shares = first / count, (first + len(ids)) / count
                    watch = part(partial(progress, "predicting"), *shares)
                    found = predictor.extract(texts, min_score, as_progress(watch))
                    sys.stdout.buffer.writelines(map(_line, ids, texts, found))

    def _records(self, project: Project, path: Path, choices: Choices) -> Iterator[Record]:
        for entry in batches.in_paths([path]):
            try:
                with entry.reading(project.text_language, choices) as reading:
                    for record in reading.records():
                        for problem in record.problems:
                            self.stderr.write(located(entry.name, problem))
                        page = f":{record.places[0].page}" if reading.format == "pdf" else ""
                        record.id = record.id or f"{entry.name}{page}:{record.line}"
                        if record.text or not record.problems:
                            yield record
            except UnreadableFileError as error:
                raise CommandError(located(entry.name, error.problem)) from error


def _line(record_id: str, text: str, found: list[Prediction]) -> bytes:
    return jsonl.write(Record(text, id=record_id, labels=Labels(), predictions=tuple(found)))
