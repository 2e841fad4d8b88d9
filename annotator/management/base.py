"""What the commands share: a ready database, one-line errors and a progress bar."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser
from django.db import DatabaseError
from tqdm import tqdm

from annotator.actions.base import RefusedError, refusing
from annotator.management.schema import bring_up_to_date
from annotator.models import Project
from annotator.models.jobs import stage_label
from extraction.types import Progress, Stage


class SiteCommand(BaseCommand):
    requires_system_checks = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            with refusing():
                bring_up_to_date()
                return super().execute(*args, **options)
        except BrokenPipeError:
            # The reader has left, as `head` does. This stops Python complaining again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except (RefusedError, OSError, DatabaseError) as error:
            raise CommandError(error) from error
        except KeyboardInterrupt:
            raise CommandError("Interrupted.", returncode=130) from None


class ProjectCommand(SiteCommand):
    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parent = CommandParser(add_help=False)
        parent.add_argument("slug", help="the project's short name")
        return super().create_parser(prog_name, subcommand, parents=[parent], **kwargs)

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        project = Project.objects.select_related("ontology").filter(slug=slug).first()
        if project is None:
            known = ", ".join(Project.objects.values_list("slug", flat=True)) or "none yet"
            raise CommandError(f"There is no project “{slug}” (projects: {known}).")
        self.run(project, options)

    def run(self, project: Project, options: dict[str, Any]) -> None:
        raise NotImplementedError


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On stderr, where that is a terminal."""
    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}"
    with tqdm(total=1, bar_format=shape, leave=False, disable=None, miniters=0) as bar:

        def progress(stage: Stage, done: float) -> None:
            bar.set_description_str(stage_label(stage), refresh=False)
            bar.update(done - bar.n)

        yield progress
