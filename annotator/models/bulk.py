"""Plain SQL for many rows at once, where the ORM would spend most of the time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

from annotator.models.sql import execute, placeholders
from extraction.batching import batched

Item = TypeVar("Item")

_MOST_VALUES = 32_766  # that SQLite takes in a statement


def chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    """Few enough for one statement."""
    return batched(items, 2000)


def values_of(row: Model) -> dict[str, Any]:
    """By column, for `insert`."""
    return {
        str(field.column): field.get_db_prep_save(getattr(row, field.attname), connection)
        for field in row._meta.concrete_fields
        if not field.primary_key
    }


def insert(model: type[Model], rows: Iterable[Mapping[str, Any]]) -> list[int]:
    """The rows name the same columns in the same order. Returns their ids, in that order."""
    table, ids = model._meta.db_table, list[int]()
    for some in batched(rows, _MOST_VALUES // len(model._meta.concrete_fields)):
        columns = ", ".join(f'"{column}"' for column in some[0])
        values = ", ".join([f"({placeholders(some[0])})"] * len(some))
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {table} ({columns}) VALUES {values} RETURNING id",
                [value for row in some for value in row.values()],
            )
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids


def execute_each(statement: str, values: Sequence[Sequence[Any]]) -> None:
    if values:
        with connection.cursor() as cursor:
            cursor.executemany(statement, values)


@contextmanager
def one_moment() -> Iterator[None]:
    """Several reads see one state. `atomic` would keep SQLite's writers waiting meanwhile."""
    if connection.in_atomic_block:
        yield
        return
    level = " ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    execute(f"BEGIN{level}", [])
    try:
        yield
    finally:
        execute("COMMIT", [])
