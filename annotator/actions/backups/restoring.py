import hashlib
import json
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import FileField, Model

from annotator.actions.backups import layout
from annotator.actions.base import RefusedError
from annotator.models import Project
from annotator.models.jobs import Queue
from annotator.models.sql import execute, placeholders, rows
from annotator.queries.jobs import live_workers
from annotator.queries.tables import all_tables, columns_of
from extraction.types import Progress, no_progress

_ROWS_AT_ONCE = 2000
_OTHER_CLIENTS = """
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND usename = current_user
    AND backend_type = 'client backend' AND pid <> pg_backend_pid()
"""
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, KeyError, ValueError, msgspec.DecodeError),
    *(ValidationError, IntegrityError, SuspiciousFileOperation),
)


def is_unused() -> bool:
    return not (User.objects.exists() or Project.objects.exists())


def is_backup(path: Path) -> bool:
    with suppress(*_DAMAGE), ZipFile(path) as archive:
        return bool(msgspec.json.decode(archive.read(layout.MANIFEST), type=layout.Manifest))
    return False


def is_running() -> bool:
    """SQLite cannot say who has it open, but `serve` always has workers."""
    if connection.vendor == "postgresql":
        return bool(rows(_OTHER_CLIENTS, None))
    return any(live_workers(queue).exists() for queue in Queue)


def restore(path: Path, progress: Progress = no_progress) -> layout.Manifest:
    """Replaces all that the site holds, or if anything is wrong, nothing."""
    try:
        with ZipFile(path) as archive, ExitStack() as undo:
            manifest = _manifest(archive)
            renamed = _restore_files(archive, manifest, undo, progress)
            _restore_tables(archive, manifest, renamed, progress)
            undo.pop_all()
    except _DAMAGE as error:
        raise RefusedError(f"{path} is damaged, or is no Tripleloom backup: {error}") from error
    return manifest


def _manifest(archive: ZipFile) -> layout.Manifest:
    theirs = msgspec.json.decode(archive.read(layout.MANIFEST), type=layout.Manifest)
    ours = layout.new_manifest()
    if theirs.schema != ours.schema:
        raise RefusedError(
            f"This backup has the tables of another version of Tripleloom ({theirs.version}; this "
            f"is {ours.version}). Restore it with the version that made it, then upgrade."
        )
    return theirs


def _restore_files(
    archive: ZipFile, manifest: layout.Manifest, undo: ExitStack, progress: Progress
) -> dict[str, str]:
    """Overwrites none: where its name is taken by other content, a file gets a new name."""
    names = {}
    for number, name in enumerate(manifest.files):
        progress("copying", number / len(manifest.files))
        with archive.open(layout.file_entry(name)) as entry:
            if default_storage.exists(name):
                with default_storage.open(name) as present:
                    if _digest(present) == _digest(entry):
                        continue
                entry.seek(0)
            names[name] = default_storage.save(name, File(entry))
            undo.callback(default_storage.delete, names[name])
    return names


def _digest(file: Any) -> bytes:
    digest = hashlib.sha256()
    while block := file.read(2**20):
        digest.update(block)
    return digest.digest()


def _restore_tables(
    archive: ZipFile, manifest: layout.Manifest, renamed: dict[str, str], progress: Progress
) -> None:
    models, done = all_tables(), 0
    with connection.constraint_checks_disabled(), transaction.atomic():
        tables = [model._meta.db_table for model in models]
        for statement in connection.ops.sql_flush(no_style(), tables):
            execute(statement, None)
        for model in models:
            with archive.open(layout.table_entry(model)) as lines:
                values = _rows(model, lines, renamed)
                while batch := list(islice(values, _ROWS_AT_ONCE)):
                    progress("storing", done / max(sum(manifest.rows.values()), 1))
                    _insert(model, batch)
                    done += len(batch)
        if done != sum(manifest.rows.values()):
            raise ValueError("some rows are missing")
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), models):
            execute(statement, None)
    if connection.vendor == "postgresql":
        execute("ANALYZE", None)


def _rows(model: type[Model], lines: Any, renamed: dict[str, str]) -> Iterator[list[object]]:
    fields, database = columns_of(model), transaction.get_connection()

    def stored(field: Any, value: Any) -> object:
        if value is None and field.null:
            return None
        if isinstance(field, FileField):
            return renamed.get(value, value)
        return field.get_db_prep_value(field.to_python(value), database)

    for line in lines:
        yield [stored(*pair) for pair in zip(fields, json.loads(line), strict=True)]


def _insert(model: type[Model], batch: list[list[object]]) -> None:
    """Not through the ORM, which would stamp each row with the time of the restore."""
    table, columns = model._meta.db_table, [f'"{field.column}"' for field in columns_of(model)]
    statement = f'INSERT INTO "{table}" ({", ".join(columns)}) VALUES ({placeholders(columns)})'
    try:
        with connection.cursor() as cursor:
            cursor.executemany(statement, batch)  # type: ignore[arg-type]
    except DataError as error:
        raise RefusedError(f"This database cannot hold a value of {table}: {error}") from error
