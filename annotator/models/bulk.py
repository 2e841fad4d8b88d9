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


def insert(model: type[Model], rows: Iterable[Mapping[str, Any]]) -> list[int]:
    """The rows name the same columns in the same order. Returns their ids, in that order."""
    ids: list[int] = []
    for some in chunks(rows):
        columns = ", ".join(f'"{column}"' for column in some[0])
        start = f"INSERT INTO {model._meta.db_table} ({columns}) VALUES "
        one = f"({placeholders(some[0])})"
        with connection.cursor() as cursor:
            if connection.vendor == "sqlite" and connection.in_atomic_block and len(some) > 1:
                # One short statement is parsed once. The only writer's ids follow one another.
                cursor.executemany(start + one, [tuple(row.values()) for row in some])
                [last] = cursor.execute("SELECT last_insert_rowid()").fetchone()
                ids += range(last - len(some) + 1, last + 1)
            else:
                values = [value for row in some for value in row.values()]
                cursor.execute(f"{start}{', '.join([one] * len(some))} RETURNING id", values)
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
