from collections.abc import Collection
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

from annotator.models import Passage, Project, Proposal, Verdict
from annotator.models.review import PLACE
from annotator.queries.corpus import not_held_by_others
from extraction.types import Triple

_UNJUDGED = """
    SELECT * FROM annotator_proposal WHERE passage_id = %s AND verdict_id IS NULL
    ORDER BY score DESC, id
"""
_SHOWN = 4


class Candidate(NamedTuple):
    """One triple to judge, however many models proposed it."""

    triple: Triple
    proposals: list[Proposal]  # best first


def access_passage(project: Project, passage_id: int) -> Passage:
    return get_object_or_404(project.passages, pk=passage_id)


def access_own_verdict(project: Project, user: User, verdict_id: int) -> Verdict:
    own = project.verdicts.filter(reviewer=user).select_related("passage")
    return get_object_or_404(own, pk=verdict_id)


def _visible(project: Project) -> QuerySet[Proposal]:
    """Not those on passages that someone has claimed for labelling."""
    untouched = Q(passage__state=Passage.State.OPEN, passage__free_seats=project.annotators)
    return project.proposals.filter(untouched | Q(passage__state=Passage.State.IN_REVIEW))


def waiting(project: Project) -> QuerySet[Proposal]:
    return _visible(project).filter(verdict=None)


def other_support(project: Project, candidate: Candidate) -> list[Proposal]:
    """Where else the bag model finds the candidate's fact, best first, unless rejected there."""
    of_bag = next((p for p in candidate.proposals if p.support is not None), None)
    if of_bag is None:
        return []
    same = _visible(project).filter(claim=of_bag.claim, support__isnull=False)
    others = same.exclude(passage=of_bag.passage_id).exclude(verdict__accepted=False)
    return list(others.select_related("passage__document").order_by("-support", "id")[:_SHOWN])


def count_waiting(project: Project) -> int:
    return waiting(project).values_list(*PLACE).distinct().count()


def next_passage(project: Project, user: User, skipped: Collection[int]) -> Passage | None:
    """The passage in hand until it is finished, then the one with the best proposal."""
    queue = waiting(project).exclude(passage__in=skipped).select_related("passage__document")
    in_hand = Passage.objects.filter(held_by=user).values_list("pk", flat=True)
    proposal = (
        queue.filter(passage__in=list(in_hand)).first()
        or queue.filter(not_held_by_others(user, "passage__")).order_by("-score").first()
    )
    return proposal.passage if proposal else None


def candidates(project: Project, passage: Passage) -> list[Candidate]:
    """The passage's unjudged triples, best first."""
    by_place: dict[object, Candidate] = {}
    for proposal in Proposal.objects.raw(_UNJUDGED, [passage.pk]):
        triple = proposal.triple(project.catalogue)
        by_place.setdefault(triple.place, Candidate(triple, [])).proposals.append(proposal)
    return list(by_place.values())
