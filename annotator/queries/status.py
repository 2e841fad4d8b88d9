from dataclasses import dataclass

from django.db.models import Count

from annotator.models import Evidence, Passage, Project
from annotator.queries.corpus import EVALUATION
from annotator.queries.review.queue import count_waiting


@dataclass(frozen=True)
class Status:
    passages: int
    reserved: int  # for validation and test
    unlabelled: int
    disputed: int
    settled: int
    settled_triples: int
    proposals_pending: int
    accepted: int
    rejected: int
    facts: int


def status(project: Project) -> Status:
    states = dict(project.passages.values_list("state").annotate(Count("id")))
    verdicts = dict(project.verdicts.values_list("accepted").annotate(Count("id")))
    evidence = Evidence.objects.filter(passage__project=project, verdict=None).count()
    return Status(
        passages=sum(states.values()),
        reserved=project.passages.filter(split__in=EVALUATION).count(),
        unlabelled=states.get(Passage.State.OPEN, 0),
        disputed=states.get(Passage.State.DISPUTED, 0),
        settled=states.get(Passage.State.SETTLED, 0),
        settled_triples=evidence,
        proposals_pending=count_waiting(project),
        accepted=verdicts.get(True, 0),
        rejected=verdicts.get(False, 0),
        facts=project.facts.count(),
    )
