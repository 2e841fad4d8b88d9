"""Files wait in storage while their preview is looked at."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from tempfile import TemporaryFile
from typing import BinaryIO, cast
from uuid import uuid4

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, writing
from annotator.actions.imports.checks import check_size
from annotator.actions.imports.files import ImportOptions, start_import
from annotator.models import Job, Project, Upload
from extraction.formats import archives, batches

_KEPT_FOR = timedelta(days=1)


Chosen = Sequence[tuple[str, "File[bytes]"]]  # each with its path in the folder that was chosen


@contextmanager
def as_one(files: Chosen) -> Iterator["File[bytes]"]:
    """Several become one batch."""
    if not files:
        raise RefusedError(_("Choose a file first."))
    paths = [path for path, _file in files]
    folders = {path.partition("/")[0] if "/" in path else "" for path in paths}
    name = batches.name_of(list(folders) if len(folders) == 1 and all(folders) else paths)[-255:]
    check_size(name, sum(file.size for _path, file in files))
    if len(files) == 1 and not any(folders):
        yield File(files[0][1], name)
        return
    with TemporaryFile() as packed:
        archives.bundle(((path, cast(BinaryIO, file)) for path, file in files), packed)
        yield File(packed, name)


def receive(project: Project, user: User, files: Chosen) -> Upload:
    with as_one(files) as content:
        upload = Upload(project=project, user=user, name=content.name or "")
        upload.file.save(uuid4().hex, content, save=False)
    with writing(project):
        upload.save()
        for forgotten in project.uploads.filter(created_at__lt=timezone.now() - _KEPT_FOR):
            discard(project, forgotten)
    return upload


def start(project: Project, upload: Upload, options: ImportOptions) -> Job:
    try:
        with upload.file.open("rb") as content:
            job = start_import(project, upload.user, File(content, upload.name), options)
    except FileNotFoundError as error:
        raise ConflictError(_("This upload has already been imported or discarded.")) from error
    discard(project, upload)
    return job


def discard(project: Project, upload: Upload) -> None:
    with writing(project):
        project.uploads.filter(pk=upload.pk).delete()
        transaction.on_commit(partial(upload.file.delete, save=False))
