"""What the bag model proposes: facts that the graph lacks, each in its best few passages.

Workers read parts of the text. A bag's score is its best sentence's, so their findings join
into what one reading of it all would give.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from annotator.actions.training.predictor import Predictor
from annotator.models import Project
from annotator.models.bulk import chunks
from annotator.queries.claims import claims_of, statement_of
from extraction.bag.model import SUPPORT
from extraction.types import Progress, Supported

PASSAGES_A_BAG = 5  # or one common pair would fill the queue


class Finding(NamedTuple):
    claim: int
    passage: int
    supported: Supported


def find(
    project: Project, predictor: Predictor, texts: Mapping[int, str], progress: Progress
) -> list[Finding]:
    """Also what is too weak alone, and may support a bag that scores better in another part."""
    calibrate = predictor.calibrate
    floor = calibrate(SUPPORT * calibrate.inverse()(predictor.worth_proposing))
    rows = predictor.supported(list(texts.values()), floor, progress)
    found = [(pk, supported) for pk, row in zip(texts, rows, strict=True) for supported in row]
    statements = [statement_of(s.triple.fact_in(texts[pk]), project.catalogue) for pk, s in found]
    claims = claims_of(project, statements)
    known = {
        claim
        for some in chunks(set(claims))
        for claim in project.facts.filter(claim__in=some).values_list("claim", flat=True)
    }
    findings = (Finding(claim, *item) for claim, item in zip(claims, found, strict=True))
    return list(best_of(finding for finding in findings if finding.claim not in known))


def best_of(findings: Iterable[Finding]) -> Iterator[Finding]:
    """Of each fact, the best sentence in each of its best few passages, with the bag's score."""
    bags = defaultdict(list)
    for finding in sorted(findings, key=lambda f: (-f.supported.sentence, f.passage)):
        bags[finding.claim].append(finding)
    for claim, bag in bags.items():
        score = max(finding.supported.score for finding in bag)
        by_passage: dict[int, Supported] = {}
        for _, passage, supported in bag:
            if supported.sentence >= SUPPORT * bag[0].supported.sentence:
                by_passage.setdefault(passage, supported._replace(score=score))
        yield from (Finding(claim, *item) for item in islice(by_passage.items(), PASSAGES_A_BAG))
