"""Plain SQL, for the few statements that run on every save of an annotation.

The ORM takes several times longer to build them than the database takes to run them. Each is
the same on SQLite and PostgreSQL.
"""

from collections.abc import Collection
from typing import Any

from django.db import connection


def rows(query: str, values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


def execute(statement: str, values: Any) -> int:
    """Returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return int(cursor.rowcount)


def placeholders(values: Collection[object]) -> str:
    """For `IN (...)`, which must not be empty."""
    return ", ".join(["%s"] * len(values))
