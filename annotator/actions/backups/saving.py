import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import msgspec
from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection
from django.db.models import JSONField, Model, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from annotator.actions.backups import layout
from annotator.models.bulk import chunks, one_moment
from annotator.queries.tables import all_tables, columns_of, file_names
from extraction.types import Progress, no_progress

_ENCODE = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=msgspec.to_builtins
).encode


def back_up(path: Path, progress: Progress = no_progress) -> layout.Manifest:
    """The site as it was at one moment, without holding anyone up. See `written_as` for where."""
    manifest = layout.new_manifest()
    with (
        _appearing_whole(path, lambda: written_as(path, manifest)) as draft,
        ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        while True:
            with one_moment():
                lost = _add_files(archive, manifest, progress)
                # A file that has just gone takes its row with it. Then a later moment is whole.
                if set(lost) <= set(manifest.lost_files):
                    manifest.lost_files = lost
                    _add_tables(archive, manifest, progress)
                    break
                manifest.lost_files = lost
        archive.writestr(layout.MANIFEST, msgspec.json.encode(manifest))
    return manifest


def written_as(path: Path, manifest: layout.Manifest) -> Path:
    """One that lacks files must not replace an earlier one that has them."""
    return path.with_suffix(".incomplete.zip") if manifest.lost_files else path


def copy_sqlite(path: Path) -> None:
    """Whatever its tables are, as before a migration."""
    connection.ensure_connection()
    with _appearing_whole(path, lambda: path) as draft, closing(sqlite3.connect(draft)) as copy:
        connection.connection.backup(copy)


def safety_copy(reason: str, suffix: str) -> Path:
    folder = Path(settings.HOME, "backups")
    folder.mkdir(exist_ok=True)
    return folder / f"{timezone.localtime():%Y-%m-%d-%H%M%S}-before-{reason}{suffix}"


@contextmanager
def _appearing_whole(path: Path, final: Callable[[], Path]) -> Iterator[Path]:
    """A failure leaves an earlier file of that name as it was. Only its owner can read it."""
    with TemporaryDirectory(prefix=".backup-", dir=path.parent) as folder:
        draft = Path(folder, path.name)
        draft.touch(mode=0o600)
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written)
        draft.replace(final())


def _add_files(archive: ZipFile, manifest: layout.Manifest, progress: Progress) -> list[str]:
    """Returns the names of those that are not there."""
    named = {name for model in all_tables() for name in file_names(model._base_manager.all())}
    manifest.files = sorted(named.intersection(manifest.files))
    wanted, lost = sorted(named.difference(manifest.files)), []
    for number, name in enumerate(wanted):
        progress("copying", number / len(wanted))
        try:
            source = default_storage.open(name)
        except FileNotFoundError:
            lost.append(name)
            continue
        as_it_is = ZipInfo(layout.file_entry(name))  # weights hardly compress
        with source, archive.open(as_it_is, "w", force_zip64=True) as entry:
            shutil.copyfileobj(source, entry)
        manifest.files.append(name)
    return lost


def _add_tables(archive: ZipFile, manifest: layout.Manifest, progress: Progress) -> None:
    models = all_tables()
    for number, model in enumerate(models):
        progress("copying", number / len(models))
        count = 0
        with archive.open(layout.table_entry(model), "w", force_zip64=True) as entry:
            for batch in chunks(_rows(model)):
                entry.write("\n".join([*map(_ENCODE, batch), ""]).encode())
                count += len(batch)
        manifest.rows[model._meta.db_table] = count


def _rows(model: type[Model]) -> Iterator[tuple[object, ...]]:
    """A JSON column stays text, which either database takes back as it is."""
    columns = (
        Cast(field.name, TextField()) if isinstance(field, JSONField) else field.attname
        for field in columns_of(model)
    )
    return model._base_manager.order_by("pk").values_list(*columns).iterator()
