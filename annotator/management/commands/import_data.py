from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from django.core.management import CommandError, CommandParser

from annotator.actions.base import RefusedError
from annotator.actions.imports.files import ImportOptions, import_file
from annotator.management.base import ProjectCommand, progress_bar
from annotator.models import Project, Split
from extraction.formats.reading import Format


class Command(ProjectCommand):
    help = "Import plain text, the record format, doccano's JSONL or a table of facts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="file or folder")
        parser.add_argument("--format", choices=get_args(Format), help="default: recognised")
        parser.add_argument("--split", choices=Split.values)
        parser.add_argument("--annotator", default="", help="import labels as this member's work")
        parser.add_argument("--text-only", action="store_true", help="leave the labels out")
        parser.add_argument(
            "--extend-ontology", action="store_true", help="add the types and pairs that are used"
        )

    def run(self, project: Project, options: dict[str, Any]) -> None:
        how = ImportOptions(**{field.name: options[field.name] for field in fields(ImportOptions)})
        failures = []
        for path, name in list(_files(options["paths"])):
            try:
                with path.open("rb") as file, progress_bar() as progress:
                    report = import_file(project, None, file, name, how, progress)
            except (RefusedError, OSError) as error:
                failures.append(str(error))
            else:
                for line, reason in report.skipped:
                    self.stderr.write(f"{name}, line {line}: {reason}")
                self.stdout.write(f"{name}: {report.summary()}")
        if failures:
            raise CommandError("\n".join(failures))


def _files(paths: list[Path]) -> Iterator[tuple[Path, str]]:
    for path in paths:
        if not path.exists():
            raise CommandError(f"{path} does not exist.")
        if not path.is_dir():
            yield path, path.name
            continue
        inside = [file.relative_to(path) for file in sorted(path.rglob("*")) if file.is_file()]
        visible = [file for file in inside if not any(part.startswith(".") for part in file.parts)]
        if not visible:
            raise CommandError(f"{path} holds no files.")
        yield from ((path / file, file.as_posix()) for file in visible)
