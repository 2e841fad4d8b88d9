"""Plain SQL, for the few statements that run on every save of an annotation.

The ORM takes several times longer to build them than the database takes to run them. Each is
the same on SQLite and PostgreSQL.
"""

from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.models import Model


def rows(query: str, values: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)
        return list(cursor.fetchall())


def execute(statement: str, values: Any) -> int:
    """Returns how many rows it changed."""
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
        return int(cursor.rowcount)


def update(row: Model, *names: str) -> None:
    """As `row.save(update_fields=names)`."""
    fields: list[Any] = [row._meta.get_field(name) for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    values = [field.get_db_prep_save(getattr(row, field.attname), connection) for field in fields]
    execute(f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s", [*values, row.pk])


def placeholders(values: Collection[object]) -> str:
    """For `IN (...)`, which must not be empty."""
    return ", ".join(["%s"] * len(values))
