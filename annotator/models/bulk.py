"""Plain SQL for many rows at once, where the ORM would spend most of the time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, TypeVar

from django.db import connection
from django.db.models import Model

from annotator.models.sql import execute, placeholders

Item = TypeVar("Item")

_AT_A_TIME = 2000  # rows; SQLite takes 32,766 values in a statement


def chunks(items: Iterable[Item]) -> Iterator[list[Item]]:
    remaining = iter(items)
    while some := list(islice(remaining, _AT_A_TIME)):
        yield some


def insert(
    model: type[Model], rows: Iterable[Mapping[str, Any]], key: str = "id"
) -> dict[Any, int]:
    """The rows name the same columns in the same order. Returns the new ids by `key`."""
    table, ids = model._meta.db_table, {}
    for some in chunks(rows):
        columns = ", ".join(f'"{column}"' for column in some[0])
        values = ", ".join([f"({placeholders(some[0])})"] * len(some))
        with connection.cursor() as cursor:
            cursor.execute(
                f'INSERT INTO {table} ({columns}) VALUES {values} RETURNING "{key}", id',
                [value for row in some for value in row.values()],
            )
            ids.update(cursor.fetchall())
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
