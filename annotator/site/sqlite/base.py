"""A writer that finds SQLite busy only sleeps and tries again, so a job could shut it out.

Here each writer holds a turnstile until it has the database. The one that has just committed
finds the turnstile taken, and comes after.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.conf import settings
from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import FileLock, Timeout

_TAKING_THE_LOCK = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
_POLL = 0.004


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *rest: Any) -> Any:
        if self.connection.in_transaction or not sql.lstrip().startswith(_TAKING_THE_LOCK):
            return execute(sql, *rest)
        try:
            with _turnstile().acquire(self.settings_dict["OPTIONS"]["timeout"], _POLL):
                return execute(sql, *rest)
        except Timeout as error:
            raise OperationalError("database is locked") from error


@cache
def _turnstile() -> FileLock:
    return FileLock(settings.HOME / "turnstile.lock")  # each thread holds it for itself
