"""An edit that touches many rows is saved at once, and a job then brings the rows in line."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError
from annotator.actions.turns import batch_size
from annotator.models import Project
from annotator.queries.jobs import catching_up
from extraction.types import Progress

_A_TRANSACTION = 500  # rows


def in_turns(ids: Sequence[int], progress: Progress) -> Iterator[list[int]]:
    """As many at a time as keep nobody waiting."""
    done = 0
    while some := list(ids[done : done + batch_size(_A_TRANSACTION)]):
        progress("rewriting", done / len(ids))
        yield some
        done += len(some)


def require_caught_up(project: Project) -> None:
    if catching_up(project).exists():
        raise ConflictError(
            _("The graph is still catching up with an edit. Try again when that job has finished.")
        )
