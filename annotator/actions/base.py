"""What every action shares: its transaction, its refusals and the change log."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils.translation import gettext as _

from annotator.actions.turns import turn
from annotator.models import Change, Passage, Project
from annotator.models.sql import rows
from ontology.spec import OntologyError

_NARROWED = """
    SELECT narrowed FROM ontology_ontology o JOIN annotator_project p ON p.ontology_id = o.id
    WHERE p.id = %s AND NOT deleted
"""
_locked: ContextVar[int | None] = ContextVar("locked_project", default=None)


class RefusedError(Exception):
    """Nothing was changed. The message tells the person why, in their language."""


class ConflictError(RefusedError):
    """Someone, or another tab, changed the thing first."""

    def __init__(self, message: str, revision: int | None = None) -> None:
        super().__init__(message)
        self.revision = revision  # send this to overwrite knowingly; None if that is not possible


@contextmanager
def refusing() -> Iterator[None]:
    """Turns the complaints of the ontology and of Django's validators into refusals."""
    try:
        yield
    except OntologyError as error:
        raise RefusedError(str(error)) from error
    except ValidationError as error:
        raise RefusedError(" ".join(error.messages)) from error


@contextmanager
def writing(project: Project) -> Iterator[None]:
    """One transaction, and one writer a project at a time."""
    if _locked.get() == project.pk:  # one action inside another is part of it
        yield
        return
    held = _locked.set(project.pk)
    try:
        with refusing(), turn(project.pk):
            _check_ontology(project)
            yield
    finally:
        _locked.reset(held)


def one_commit(project: Project) -> AbstractContextManager[None]:
    """Joins a write and what follows it, on SQLite, where each commit keeps others waiting."""
    return writing(project) if connection.vendor == "sqlite" else nullcontext()


def _check_ontology(project: Project) -> None:
    """Labels that were checked against the ontology before it was narrowed must not get in."""
    found = rows(_NARROWED, [project.pk])
    if not found:
        raise ConflictError(_("This project has been deleted."))
    if found[0][0] != project.ontology.narrowed:
        project.ontology.refresh_from_db()
        raise ConflictError(_("The ontology has just been changed. Try again."))


def log(
    project: Project,
    user: User | None,
    action: str,
    passage: Passage | None = None,
    /,
    **detail: object,
) -> None:
    Change.objects.create(project=project, user=user, action=action, passage=passage, detail=detail)
