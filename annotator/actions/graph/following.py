"""After entities have got other roots, their rulings, evidence and proposals go with them."""

from collections.abc import Collection
from typing import Any

from django.db.models import Q, QuerySet

from annotator.actions.base import writing
from annotator.actions.graph.filing import reclaim_proposals, reclaim_rulings, refile
from annotator.actions.jobs.catching_up import in_turns
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Entity, Evidence, Job, Project, Proposal, Ruling
from annotator.models.bulk import chunks
from annotator.queries.paging import count_up_to
from extraction.types import Progress

MOST_AT_ONCE = 300  # pieces of evidence, or proposals; more take a job


def follow_entities(project: Project, entities: Collection[int], may_wait: bool = False) -> None:
    """Runs inside `writing`."""
    for some in chunks(entities):
        reclaim_rulings(project, Ruling.objects.filter(_linked_to(some)))
        evidence, proposals = _about(project, some)
        if may_wait and None in (count_up_to(MOST_AT_ONCE, rows) for rows in (evidence, proposals)):
            enqueue(project, None, Job.Kind.REFILE, {"entities": some})
        else:
            refile(project, evidence)
            reclaim_proposals(project, proposals)


def catch_up(project: Project, entities: list[int], progress: Progress) -> None:
    """It goes by the roots as they are at each step, so the edit may be undone meanwhile."""
    evidence, proposals = (list(r.values_list("pk", flat=True)) for r in _about(project, entities))
    for some in in_turns(sorted(evidence), progress):
        with writing(project):
            refile(project, Evidence.objects.filter(pk__in=some))
    for some in in_turns(sorted(proposals), progress):
        with writing(project):
            reclaim_proposals(project, Proposal.objects.filter(pk__in=some))


def _about(project: Project, entities: list[int]) -> tuple[QuerySet[Any], QuerySet[Any]]:
    keys = list(Entity.objects.filter(pk__in=entities).values_list("key", flat=True))
    named = Q(head_key__in=keys, project=project) | Q(tail_key__in=keys, project=project)
    return Evidence.objects.filter(_linked_to(entities)), Proposal.objects.filter(named)


def _linked_to(entities: list[int]) -> Q:
    return Q(head__in=entities) | Q(tail__in=entities)
