import shutil
import sys
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.management import CommandParser

from annotator.actions.exports import FORMATS, export
from annotator.management.base import ProjectCommand
from annotator.models import Project


class Command(ProjectCommand):
    help = "Write the graph (csv, cypher), the labelled passages (jsonl) or the distant set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--format", required=True, choices=FORMATS)
        parser.add_argument("--output", required=True, metavar="PATH", help="- for stdout")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        if options["output"] == "-":
            sys.stdout.buffer.writelines(export(project, None, options["format"]))
            return
        # Whole before the file is opened, so that a failure leaves an earlier export intact.
        with TemporaryFile() as content:
            content.writelines(export(project, None, options["format"]))
            content.seek(0)
            with Path(options["output"]).open("wb") as file:
                shutil.copyfileobj(content, file)
        self.stdout.write(f"Wrote {options['output']}.")
