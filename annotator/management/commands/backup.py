from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.utils import timezone

from annotator.actions.backups.restoring import is_backup, is_unused
from annotator.actions.backups.saving import back_up, written_as
from annotator.management.base import SiteCommand, progress_bar


class Command(SiteCommand):
    help = "Write the whole site to one file: the database and the model versions."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path, help="a file, or a folder for a dated one")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        if is_unused():  # a scheduled backup without the site's settings must not look fine
            raise CommandError(
                f"The site in {settings.HOME} is empty. Check TRIPLELOOM_HOME and DATABASE_URL."
            )
        if path.is_dir():
            path /= f"tripleloom-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip"
        if not path.parent.is_dir():
            raise CommandError(f"There is no folder {path.parent}.")
        if path.exists() and not is_backup(path):
            raise CommandError(f"{path} exists, and is no backup. Choose another name.")
        with progress_bar() as progress:
            manifest = back_up(path, progress)
        path, rows = written_as(path, manifest), sum(manifest.rows.values())
        self.stdout.write(f"Wrote {path}. Rows: {rows}. Files: {len(manifest.files)}.")
        if manifest.lost_files:
            lost = ", ".join(manifest.lost_files)
            raise CommandError(f"It lacks these files, which are not in the storage: {lost}")
