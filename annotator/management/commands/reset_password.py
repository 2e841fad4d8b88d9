from typing import Any

from django.core.management import CommandError, CommandParser

from annotator.actions.accounts import reset_password, set_administrator, switch_account
from annotator.actions.members import account_named
from annotator.management.base import SiteCommand
from annotator.queries.accounts import password_link, site_address


class Command(SiteCommand):
    help = "End an account's password, and print a link for choosing a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user")
        parser.add_argument(
            "--administrator", action="store_true", help="also make it a site administrator"
        )

    def handle(self, *args: Any, user: str, administrator: bool, **options: Any) -> None:
        account = account_named(user)
        if account.pk is None:
            raise CommandError(f"There is no account “{user}”. add_member creates one.")
        reset_password(None, account)
        if not account.is_active:
            switch_account(None, account, on=True)
        if administrator:
            set_administrator(None, account, on=True)
        link = site_address() + password_link(account)
        self.stdout.write(f"{account.username} chooses a new password at {link}")
