"""Filling tables as fast as each database can. The ORM would stamp rows with today's date."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Model

from annotator.models import triggers
from annotator.models.sql import execute, placeholders, rows
from annotator.queries.tables import columns_of

_SQLITE_INDEXES = """
    SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'index' AND sql IS NOT NULL
"""


@contextmanager
def replacing(models: list[type[Model]]) -> Iterator[None]:
    """One transaction, in which the tables are empty. What is loaded must fit together."""
    tables = [model._meta.db_table for model in models]
    with (
        connection.constraint_checks_disabled(),
        transaction.atomic(),
        triggers.suspended(),
        _indexed_at_the_end(tables),
    ):
        _run(connection.ops.sql_flush(no_style(), tables))
        yield
        connection.check_constraints()
        _run(connection.ops.sequence_reset_sql(no_style(), models))
    if connection.vendor == "postgresql":
        execute("ANALYZE", None)


def load(model: type[Model], batch: Sequence[Sequence[object]]) -> None:
    columns = [f'"{field.column}"' for field in columns_of(model)]
    into = f'"{model._meta.db_table}" ({", ".join(columns)})'
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in batch:
                    copy.write_row(row)
        else:
            statement = f"INSERT INTO {into} VALUES ({placeholders(columns)})"
            cursor.executemany(statement, batch)  # type: ignore[arg-type]


@contextmanager
def _indexed_at_the_end(tables: list[str]) -> Iterator[None]:
    """SQLite then sorts each index once, in place of adding to it at random."""
    indexes = rows(_SQLITE_INDEXES, None) if connection.vendor == "sqlite" else []
    found = {name: statement for name, table, statement in indexes if table in tables}
    _run(f'DROP INDEX "{name}"' for name in found)
    yield
    _run(found.values())


def _run(statements: Iterable[str]) -> None:
    for statement in statements:
        execute(statement, None)
