"""Which version is in use, and whose weights are kept."""

from functools import partial

from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError, log, writing
from annotator.models import ModelVersion, Project

NEWEST_KEPT = 5  # of each model, besides the one in use


def activate(project: Project, user: User | None, version: ModelVersion) -> None:
    with writing(project):
        version.refresh_from_db(fields=["archive"])
        _require_weights(version)
        project.versions.filter(kind=version.kind, active=True).update(active=False)
        version.active = True
        version.save(update_fields=["active"])
        log(project, user, "activate_version", kind=version.kind, number=version.number)


def prune_weights(project: Project, kind: str) -> None:
    """Their rows and scores stay. Runs inside `writing`."""
    for version in project.versions.filter(kind=kind).order_by("-number")[NEWEST_KEPT:]:
        if version.archive and not version.active:
            project.versions.filter(pk=version.pk).update(archive="")
            transaction.on_commit(partial(version.archive.delete, save=False), robust=True)


def open_archive(project: Project, user: User, version: ModelVersion) -> "File[bytes]":
    """Logged like an export, since it holds the labels that the version learned from."""
    _require_weights(version)
    log(project, user, "download_version", kind=version.kind, number=version.number)
    archive: File[bytes] = version.archive.open("rb")
    return archive


def _require_weights(version: ModelVersion) -> None:
    if not version.archive:
        raise RefusedError(_("This version’s weights are no longer kept."))
