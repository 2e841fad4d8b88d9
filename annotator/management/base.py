"""What the commands share: a ready database, one-line errors and a progress bar."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError, CommandParser, call_command
from django.db import OperationalError, connection
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from annotator.actions.backups.saving import copy_sqlite, safety_copy
from annotator.actions.base import RefusedError, refusing
from annotator.actions.locks import site_lock
from annotator.models import Project, triggers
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
                _migrate_if_needed()
                return super().execute(*args, **options)
        except BrokenPipeError:
            # The reader has left, as `head` does. This stops Python complaining again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            sys.exit(1)
        except (RefusedError, OSError, OperationalError) as error:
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


def _migrate_if_needed() -> None:
    with site_lock("migrate"):
        executor = MigrationExecutor(connection)
        applied, known = executor.loader.applied_migrations, executor.loader.graph.nodes
        if any(key[0] in ("annotator", "ontology") and key not in known for key in applied):
            raise RefusedError("A newer version of Tripleloom has used this database. Upgrade.")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            if applied and connection.vendor == "sqlite":
                copy_sqlite(kept := safety_copy("migration", ".sqlite3"))
                print(f"Upgrading the database. A copy of it is in {kept}.", file=sys.stderr)
            call_command("migrate", verbosity=0)
        triggers.install()
