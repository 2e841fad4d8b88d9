"""An edit that touches many rows is saved at once, and a job then brings the rows in line."""

import time
from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError
from annotator.models import Project
from annotator.queries.jobs import catching_up
from extraction.types import Progress

_FEWEST, _MOST = 10, 1000  # rows in a transaction
_SECONDS = 0.05  # that it should take


def in_turns(ids: Sequence[int], progress: Progress) -> Iterator[list[int]]:
    """As many at a time as keep nobody waiting, going by how long the last ones took."""
    done, size = 0, _FEWEST
    while some := list(ids[done : done + size]):
        progress("rewriting", done / len(ids))
        began = time.monotonic()
        yield some
        done += len(some)
        growth = min(2, _SECONDS / max(time.monotonic() - began, 1e-6))
        size = min(_MOST, max(_FEWEST, int(size * growth)))


def require_caught_up(project: Project) -> None:
    if catching_up(project).exists():
        raise ConflictError(
            _("The graph is still catching up with an edit. Try again when that job has finished.")
        )
