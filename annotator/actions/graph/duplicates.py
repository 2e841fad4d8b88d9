from collections.abc import Iterable
from contextlib import suppress

from django.contrib.auth.models import User

from annotator.actions.base import RefusedError, writing
from annotator.actions.graph.edits import merge
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Edit, Entity, Job, Project
from annotator.queries.graph.entities import root_of
from annotator.queries.graph.merges import kept_apart


def request_comparison(project: Project, user: User) -> Job:
    with writing(project):
        under_way = project.jobs.filter(kind=Job.Kind.DUPLICATES, state__in=Job.UNFINISHED)
        return under_way.first() or enqueue(project, user, Job.Kind.DUPLICATES)


def merge_pairs(project: Project, user: User, pairs: Iterable[tuple[Entity, Entity]]) -> list[Edit]:
    """The first of each keeps its name. A pair that needs a closer look is passed over."""
    edits = []
    with writing(project):
        for kept, other in pairs:
            # Two merges that are each right may join a pair that someone has told apart.
            if frozenset(root_of(one.pk).pk for one in (kept, other)) not in kept_apart(project):
                with suppress(RefusedError):  # raised before anything is written
                    edits.append(merge(project, user, other, kept))
    return edits
