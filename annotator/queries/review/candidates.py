"""Triples to judge. Each is one item, however many models proposed it."""

from collections.abc import Iterable
from typing import NamedTuple

from django.shortcuts import get_object_or_404

from annotator.models import Passage, Project, Proposal
from annotator.queries.review.queue import BEST_FIRST, in_review_lane, waiting
from extraction.types import Triple

MOST_SUPPORTS = 5

_UNJUDGED = f"""
    SELECT * FROM annotator_proposal
    WHERE passage_id = %s AND verdict_id IS NULL AND standing < {Proposal.Standing.DENIED}
    ORDER BY score DESC, id
"""


class Candidate(NamedTuple):
    triple: Triple
    proposals: list[Proposal]  # best first

    @property
    def passage(self) -> Passage:
        return self.proposals[0].passage


def access_passage(project: Project, passage_id: int) -> Passage:
    return get_object_or_404(project.passages, pk=passage_id)


def is_reviewable(passage: Passage) -> bool:
    """Never one that is reserved for scoring, or that annotators have worked on."""
    if passage.state == Passage.State.SETTLED:
        return passage.answer_origin == Passage.Origin.REVIEW
    in_lane = Passage.objects.filter(in_review_lane(), pk=passage.pk)
    return not passage.is_for_evaluation and in_lane.exists()


def candidates(project: Project, passage: Passage) -> list[Candidate]:
    """The passage's unjudged triples, best first."""
    return joined(project, Proposal.objects.raw(_UNJUDGED, [passage.pk]))


def with_judged(project: Project, passage: Passage) -> list[Candidate]:
    """In reading order."""
    shown = passage.proposals.exclude(verdict=None, standing=Proposal.Standing.DENIED)
    found = joined(project, shown.order_by("-score", "id"))
    return sorted(found, key=lambda candidate: (candidate.triple.extent, candidate.triple))


def supports(project: Project, lead: Proposal) -> list[Candidate]:
    """Where the proposal's fact still waits: its own place first, and then the best others."""
    same = waiting(project).filter(claim=lead.claim).select_related("passage__document")
    own = same.filter(passage=lead.passage_id)
    best = same.exclude(passage=lead.passage_id).order_by(*BEST_FIRST)
    place = lead.triple(project.catalogue).place
    here = [c for c in joined(project, own.order_by("-score")) if c.triple.place == place]
    return (here + joined(project, best[: 2 * MOST_SUPPORTS]))[:MOST_SUPPORTS]


def joined(project: Project, proposals: Iterable[Proposal]) -> list[Candidate]:
    by_place: dict[object, Candidate] = {}
    for proposal in proposals:
        triple = proposal.triple(project.catalogue)
        place = proposal.passage_id, triple.place
        by_place.setdefault(place, Candidate(triple, [])).proposals.append(proposal)
    return list(by_place.values())
