import shutil
import sys
import zipfile
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from django.core.management import CommandParser
from tqdm import tqdm

from annotator.actions.exports import FORMATS, export
from annotator.management.base import ProjectCommand
from annotator.models import Project
from annotator.queries.graph.choice import Choice


class Command(ProjectCommand):
    help = "Write the graph (csv, cypher, neo4j, turtle), the labelled text or the distant set."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--format", required=True, choices=FORMATS)
        add(
            "--output",
            required=True,
            metavar="PATH",
            help="- for stdout; for neo4j a folder, unless it ends in .zip",
        )
        add(
            "--relation", action="append", default=[], metavar="NAME", help="only these; repeatable"
        )
        add("--min-evidence", type=int, default=1, metavar="N", help="only facts with as much")
        add(
            "--tag",
            action="append",
            default=[],
            help="only documents with one of these; repeatable",
        )
        add("--prune", action="store_true", help="cypher: also remove what has left the graph")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        choice = Choice.named(project, options["relation"], options["min_evidence"], options["tag"])
        chunks = export(project, None, options["format"], choice, options["prune"])
        if options["output"] == "-":
            sys.stdout.buffer.writelines(chunks)
            return
        path = Path(options["output"])
        # Whole before the file is opened, so that a failure leaves an earlier export intact.
        with TemporaryFile() as content:
            with tqdm(unit="B", unit_scale=True, leave=False, disable=None) as bar:
                for chunk in chunks:
                    bar.update(content.write(chunk))
            content.seek(0)
            if options["format"] == "neo4j" and path.suffix.lower() != ".zip":
                zipfile.ZipFile(content).extractall(path)
                self.stdout.write((path / "README.txt").read_text(encoding="utf-8"))
            else:
                with path.open("wb") as file:
                    shutil.copyfileobj(content, file)
        self.stdout.write(f"Wrote {path}.")
