from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.actions.imports.files import ImportOptions, import_entries
from annotator.management.base import ProjectCommand, progress_bar
from annotator.management.reading import add_text_arguments, renaming
from annotator.models import ImportedFile, Project, Split
from annotator.queries.imports import left_out, report_of
from extraction.formats import batches


class Command(ProjectCommand):
    help = "Import documents, tables, or labels from this or another tool."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("paths", nargs="+", type=Path, metavar="PATH", help="a file, a folder or a ZIP")
        add_text_arguments(parser)
        add("--split", choices=Split.values)
        add("--tag", action="append", dest="tags", default=[], help="for each document")
        add("--report", type=Path, metavar="CSV", help="list what is left out there, not on stderr")

        add = parser.add_argument_group("labels").add_argument
        add("--text-only", action="store_true", help="leave the labels out")
        add("--annotator", default="", metavar="USER", help="they are this member's work")
        add("--annotator-per-file", action="store_true", help="each file is named for its person")
        add("--settled", action="store_true", help="they are answers, whoever made them")
        add("--extend-ontology", action="store_true", help="add the types and pairs that are used")
        for kind in ("type", "relation"):
            each: dict[str, Any] = {"action": "append", "default": []}
            mapping = f"read one {kind} as another; with no NEW, leave it out"
            add(
                f"--map-{kind}",
                dest=f"{kind}_map",
                type=renaming,
                metavar="OLD=NEW",
                help=mapping,
                **each,
            )
            add(
                f"--add-{kind}",
                dest=f"add_{kind}s",
                metavar="NAME",
                help="add just this one",
                **each,
            )

        add = parser.add_argument_group("any table as facts").add_argument
        for end in ("head", "tail"):
            add(f"--{end}-column", default="", metavar="NAME")
            add(f"--{end}-type", default="", metavar="TYPE")
        add("--relation", default="")

    def run(self, project: Project, options: dict[str, Any]) -> None:
        options |= {name: dict(options[name]) for name in ("type_map", "relation_map")}
        how = ImportOptions(**{field.name: options[field.name] for field in fields(ImportOptions)})
        paths, report = options["paths"], options["report"]
        for path in paths:
            if not path.exists():
                raise CommandError(f"{path} does not exist.")
        if report and not report.parent.is_dir():
            raise CommandError(f"{report.parent} is not a folder.")
        name = batches.name_of([path.resolve().name for path in paths])
        failures = []
        with progress_bar() as progress:
            for file in import_entries(project, None, batches.in_paths(paths), name, how, progress):
                if file.state == ImportedFile.State.FAILED:
                    failures.append(file.message)
                    continue
                for row in () if report else left_out(file.part_of).filter(source=file).iterator():
                    where = f"{row.file}, line {row.line}" if row.line else row.file
                    self.stderr.write(f"{where}: {row.worded}")
                self.stdout.write(f"{file.name}: {file.message}")
        if report:
            with report.open("wb") as target:
                target.writelines(report_of(file.part_of))
        if failures:
            raise CommandError("\n".join(failures))
