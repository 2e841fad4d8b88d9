from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.actions.backups.restoring import is_running, is_unused, restore
from annotator.actions.backups.saving import back_up, safety_copy, written_as
from annotator.management.base import SiteCommand, progress_bar


class Command(SiteCommand):
    help = "Fill an empty site from a backup, on either database."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="back up what the site holds, then replace it"
        )

    def handle(self, *args: Any, path: Path, replace: bool, **options: Any) -> None:
        if not path.is_file():
            raise CommandError(f"There is no file {path}.")
        if not is_unused():
            if not replace:
                raise CommandError("This site is in use. To replace all of it, add --replace.")
            if is_running():
                raise CommandError("This site is running. Stop its server and workers first.")
            kept = safety_copy("restore", ".zip")
            with progress_bar() as progress:
                kept = written_as(kept, back_up(kept, progress))
            self.stdout.write(f"What the site held is in {kept}.")
        with progress_bar() as progress:
            manifest = restore(path, progress)
        rows = sum(manifest.rows.values())
        self.stdout.write(f"Restored {path}. Rows: {rows}. Files: {len(manifest.files)}.")
        if manifest.lost_files:
            lost = ", ".join(manifest.lost_files)
            raise CommandError(f"These files were already missing when it was made: {lost}")
