import hashlib
import io
import json
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.contrib.auth.models import User
from django.core.exceptions import SuspiciousFileOperation, ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import BinaryField, DateField, FileField, Model, UUIDField

from annotator.actions.agreement import sum_ahead
from annotator.actions.backups import layout, loading
from annotator.actions.base import RefusedError
from annotator.models import Project
from annotator.models.bulk import chunks
from annotator.models.jobs import Queue
from annotator.models.sql import rows
from annotator.queries.jobs import live_workers
from annotator.queries.tables import all_tables, columns_of
from extraction.types import Progress, no_progress

_UNLIKE_JSON = (BinaryField, DateField, FileField, UUIDField)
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
    for project in Project.objects.all():
        sum_ahead(project)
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
    return hashlib.file_digest(file, "sha256").digest()


def _restore_tables(
    archive: ZipFile, manifest: layout.Manifest, renamed: dict[str, str], progress: Progress
) -> None:
    done, total = 0, sum(manifest.rows.values())
    with loading.replacing(all_tables()):
        for model in all_tables():
            with archive.open(layout.table_entry(model)) as entry:
                for batch in chunks(_rows(model, io.BufferedReader(entry), renamed)):  # type: ignore[type-var]
                    progress("storing", done / max(total, 1))
                    try:
                        loading.load(model, batch)
                    except DataError as error:
                        raise RefusedError(f"This database cannot hold a value: {error}") from error
                    done += len(batch)
        if done != total:
            raise ValueError("some rows are missing")


def _rows(model: type[Model], lines: Iterable[bytes], renamed: dict[str, str]) -> Iterator[Any]:
    fields, database = columns_of(model), transaction.get_connection()
    unlike_json = [pair for pair in enumerate(fields) if isinstance(pair[1], _UNLIKE_JSON)]
    for line in lines:
        row = json.loads(line.decode())
        if len(row) != len(fields):
            raise ValueError("a row has the wrong number of values")
        for at, field in unlike_json:
            if isinstance(field, FileField):
                row[at] = renamed.get(row[at], row[at])
            elif row[at] is not None:
                row[at] = field.get_db_prep_value(field.to_python(row[at]), database)
        yield row
