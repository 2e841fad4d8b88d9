"""For the rows that every request begins with. The ORM would write their SQL anew each time."""

from functools import cached_property
from typing import Any

from django.db import connection
from django.db.models import Model

from annotator.models.sql import rows
from annotator.queries.tables import columns_of


class Lookup:
    def __init__(self, models: list[type[Model]], source: str) -> None:
        """`source` is what follows FROM. It joins those models' tables, and finds one row."""
        self._models = models
        self._fields = [field for model in models for field in columns_of(model)]
        columns = (f'{field.model._meta.db_table}."{field.column}"' for field in self._fields)
        self._query = f"SELECT {', '.join(columns)} FROM {source}"

    def __call__(self, *values: object) -> list[Any]:
        """An instance of each model, or none at all."""
        if not (found := rows(self._query, values)):
            return []
        row, instances = list(found[0]), []
        for at, column, convert in self._converters:
            row[at] = convert(row[at], column, connection)
        for model in self._models:
            names = [field.attname for field in columns_of(model)]
            instances.append(model.from_db(connection.alias, names, row[: len(names)]))
            del row[: len(names)]
        return instances

    @cached_property
    def _converters(self) -> list[tuple[int, Any, Any]]:
        return [
            (at, column, convert)
            for at, column in enumerate(field.cached_col for field in self._fields)
            for convert in connection.ops.get_db_converters(column)
            + column.get_db_converters(connection)
        ]
