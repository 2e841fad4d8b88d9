from typing import Any

from annotator.management.base import SiteCommand
from annotator.queries.accounts import first_account_link, site_address


class Command(SiteCommand):
    help = "Prepare the database, and print the link for the first account. `serve` does both."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("The database is ready.")
        if link := first_account_link():
            self.stdout.write(f"Create the first account at {site_address()}{link}")
