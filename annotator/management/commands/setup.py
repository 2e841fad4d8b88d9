from typing import Any

from annotator.management.base import SiteCommand
from annotator.queries.accounts import site_address, way_in


class Command(SiteCommand):
    help = "Prepare the database, and print the link for the first account. `serve` does both."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("\n".join(["The database is ready.", *way_in(site_address())]))
