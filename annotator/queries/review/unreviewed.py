"""The proposals that nobody has reviewed, and what a judged sample says of them."""

from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from django.db.models import Count, Q

from annotator.models import Project, Proposal, Sample
from annotator.queries.review.candidates import Candidate, joined
from annotator.queries.review.queue import count_waiting, waiting
from extraction.calibration import wilson_interval

# Reviewers take the best first, so the more they have judged, the less the rest is like the sample.
_MOST_JUDGED_SINCE = 0.1
_MOST_LOST = 0.2  # of the sample, to annotators who have taken its passages


class Estimate(NamedTuple):
    sample: Sample
    accepted: int
    judged: int
    to_judge: int
    outdated: bool

    @property
    def is_ready(self) -> bool:
        return not (self.to_judge or self.outdated)

    @property
    def precision(self) -> float:
        return self.accepted / self.judged

    @property
    def interval(self) -> tuple[float, float]:
        return wilson_interval(self.accepted, self.judged)


def sample_to_judge(project: Project) -> int:
    return waiting(project).filter(drawn=True).count()


def estimate(project: Project) -> Estimate | None:
    sample = Sample.objects.filter(project=project).first()
    if sample is None:
        return None
    drawn = project.proposals.filter(drawn=True).aggregate(
        accepted=Count("id", filter=Q(upheld=True, verdict__isnull=False)),
        judged=Count("id", filter=~Q(verdict=None) | Q(standing=Proposal.Standing.DENIED)),
    )
    newer = project.proposals.filter(pk__gt=sample.newest_proposal).exists()
    to_judge = sample_to_judge(project)
    thin = drawn["judged"] + to_judge < (1 - _MOST_LOST) * sample.size
    outdated = newer or thin or _is_worn(project, sample)
    return Estimate(sample, drawn["accepted"], drawn["judged"], to_judge, outdated)


def _is_worn(project: Project, sample: Sample) -> bool:
    """Counting by score is slow, and needless until enough have gone at any score."""
    fewest = (1 - _MOST_JUDGED_SINCE) * (sample.population - sample.size)
    gone = sample.all_waiting - count_waiting(project)
    return sample.population - gone < fewest and count_waiting(project, sample.least) < fewest


def unreviewed(project: Project, least: float) -> Iterator[Candidate]:
    """Passage by passage."""
    found = waiting(project).filter(score__gte=least).select_related("passage__document")
    rows = found.order_by("passage", "-score", "id").iterator()
    for _, proposals in groupby(rows, key=attrgetter("passage_id")):
        yield from joined(project, proposals)
