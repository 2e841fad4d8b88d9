"""manifest.json, then tables/NAME.jsonl with one list of values a line, and files/NAME."""

from importlib.metadata import version

import msgspec
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from annotator.queries.tables import all_tables, columns_of

MANIFEST = "manifest.json"


class Schema(msgspec.Struct):
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]


class Manifest(msgspec.Struct):
    version: str
    schema: Schema
    rows: dict[str, int] = {}
    files: list[str] = []
    lost_files: list[str] = []  # named by a row, but not in the storage


def new_manifest() -> Manifest:
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    columns = {m._meta.db_table: [field.column for field in columns_of(m)] for m in all_tables()}
    return Manifest(version("tripleloom"), Schema(migrations, columns))


def table_entry(model: type[Model]) -> str:
    return f"tables/{model._meta.db_table}.jsonl"


def file_entry(name: str) -> str:
    return f"files/{name}"
