from dataclasses import dataclass

from annotator.models import Passage, Project
from annotator.queries.corpus import EVALUATION
from annotator.queries.tallies import tallies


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
    passages, waiting, verdicts, evidence, facts = tallies(
        project, "passages", "waiting", "verdicts", "evidence", "facts"
    )
    return Status(
        passages=passages.total(),
        reserved=sum(passages.of(None, split) for split in EVALUATION),
        unlabelled=passages.of(Passage.State.OPEN),
        disputed=passages.of(Passage.State.DISPUTED),
        settled=passages.of(Passage.State.SETTLED),
        settled_triples=evidence.of(True, False),
        proposals_pending=waiting.total(),
        accepted=verdicts.of(True),
        rejected=verdicts.of(False),
        facts=facts.total(),
    )
