import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.actions.imports.files import ImportOptions, read_file
from annotator.actions.training import archives
from annotator.actions.training.requests import require_active_versions
from annotator.management.base import ProjectCommand, progress_bar
from annotator.models import ModelKind, Project
from extraction.formats import jsonl
from extraction.formats.record import Record
from extraction.types import Labels


class Command(ProjectCommand):
    help = "Write a file's records with the active model's triples to stdout. Stores nothing."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--model", choices=ModelKind.values, default=ModelKind.JOINT)
        parser.add_argument("--min-score", type=float, help="default: the best-F1 threshold")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        path, min_score = options["file"], options["min_score"]
        if min_score is not None and not 0 <= min_score <= 1:
            raise CommandError("--min-score is a number from 0 to 1.")
        with path.open("rb") as file:
            records = read_file(project, file, path.name, ImportOptions(text_only=True))
        [version] = require_active_versions(project, options["model"])
        with progress_bar() as progress:
            found = archives.load(version).extract([r.text for r in records], min_score, progress)
        for record, predictions in zip(records, found, strict=True):
            record_id = record.id or f"{path.name}:{record.line}"
            scored = Record(
                record.text, id=record_id, labels=Labels(), predictions=tuple(predictions)
            )
            sys.stdout.buffer.write(jsonl.write(scored))
