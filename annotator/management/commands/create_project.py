from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.actions.projects import create_project
from annotator.management.base import SiteCommand
from annotator.models import Project
from extraction.formats.decoding import decode
from extraction.formats.problems import UnreadableFileError
from ontology import spec


class Command(SiteCommand):
    help = "Create a project."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="a short name: letters, digits, - and _")
        parser.add_argument(
            "--ontology",
            default=spec.DEFAULT_PRESET,
            help=f"{', '.join(spec.PRESETS)}, or a TOML file",
        )
        parser.add_argument("--language", choices=["zh", "en"], default="zh")
        parser.add_argument("--annotators", type=int, default=2, help="people per passage")

    def handle(self, *args: Any, slug: str, ontology: str, **options: Any) -> None:
        project = Project(
            slug=slug, name=slug, language=options["language"], annotators=options["annotators"]
        )
        create_project(project, _ontology(ontology, project), None)
        self.stdout.write(f"Created the project {slug}.")


def _ontology(name: str, project: Project) -> spec.OntologySpec:
    if name in spec.PRESETS:
        return spec.preset(name)
    if not Path(name).is_file():
        raise CommandError(f"“{name}” is neither a file nor one of {', '.join(spec.PRESETS)}.")
    with Path(name).open("rb") as file:
        try:
            return spec.parse(decode(file, project.text_language))
        except (UnreadableFileError, spec.OntologyError) as error:
            raise CommandError(f"{name}: {error}") from error
