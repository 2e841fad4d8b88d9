"""Work follows an ontology that has already changed, in short transactions.

Meanwhile a merged type's id leads to the type that took its work, and new work obeys the new
ontology. Each step leaves alone what it has done before, so the whole can be run again.
"""

from collections.abc import Callable, Sequence
from functools import partial

from django.contrib.auth.models import User

from annotator.actions.base import writing
from annotator.actions.graph.filing import reclaim_proposals
from annotator.actions.jobs.catching_up import in_turns
from annotator.actions.ontology import entities, graph, labels, review
from annotator.models import Project, Proposal
from annotator.queries.ontology.work import affected, reclaimed
from extraction.types import Progress, no_progress
from ontology.migration import Migration

Step = tuple[Callable[[], Sequence[int]], Callable[[list[int]], None]]  # ids, and what to do


def migrate(
    project: Project,
    user: User,
    migration: Migration,
    last_fact: int,
    progress: Progress = no_progress,
) -> None:
    """`last_fact` is the greatest id that a fact had when the ontology changed."""
    steps = _steps(project, user, migration, last_fact)
    for number, (find, carry_out) in enumerate(steps):

        def report(stage: object, done: float, number: int = number) -> None:
            progress("rewriting", (number + done) / len(steps))

        for some in in_turns(find(), report):
            with writing(project):
                carry_out(some)


def _steps(project: Project, user: User, migration: Migration, last_fact: int) -> list[Step]:
    hit, moving = partial(affected, project, migration), partial(reclaimed, project, migration)
    on = project, user, migration
    steps: list[Step] = []
    # What leaves goes first, while entities still have the types that say so.
    if migration.narrows:
        steps += [(partial(hit, "proposals", "removed"), review.remove_proposals)]
    if migration.rewrites:
        steps += [
            (partial(hit, "verdicts", "moved", "removed"), partial(review.move_verdicts, *on)),
            (partial(hit, "proposals", "moved"), partial(review.move_proposals, migration)),
        ]
    if migration.lost_pairs:
        steps += [
            (partial(hit, "rulings", "removed"), partial(graph.remove_rulings, project, user)),
            (partial(hit, "evidence", "removed"), partial(graph.remove_rows, project, user)),
        ]
    if migration.types:
        steps += [(partial(hit, "entities", "moved"), partial(entities.merge, project, migration))]
    if migration.types or migration.relations or migration.made_symmetric or migration.refiled:
        steps += [
            (partial(moving, "rulings"), partial(graph.move_rulings, *on, last_fact)),
            (partial(moving, "evidence"), partial(graph.move_evidence, project, migration)),
            (partial(moving, "proposals"), partial(_reclaim, project)),
        ]
    if migration.types:
        steps += [(partial(hit, "entities", "moved"), entities.remove_replaced)]
    if migration.rewrites:
        changed = "moved", "removed"
        steps += [
            (partial(hit, "annotations", *changed), partial(labels.move_turns, project, migration)),
            (partial(hit, "answers", *changed), partial(labels.move_answers, project, migration)),
        ]
    return steps


def _reclaim(project: Project, proposals: list[int]) -> None:
    reclaim_proposals(project, Proposal.objects.filter(pk__in=proposals))
