"""Agreement between annotators, counted on their first submissions."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import combinations, groupby
from operator import itemgetter
from statistics import median
from typing import NamedTuple

from django.utils import timezone

from annotator.models import Annotation, Passage, Project
from extraction.agreement import Agreement, Level, confusions
from ontology.labels import unpack

MOST_EXAMPLES = 3

Pair = tuple[str, str]
Confusion = tuple[Level, str, str]


@dataclass
class AgreementReport:
    # A pair's passages count as assisted if either of the two was shown suggestions.
    unassisted: defaultdict[Pair, Agreement] = field(default_factory=lambda: defaultdict(Agreement))
    assisted: defaultdict[Pair, Agreement] = field(default_factory=lambda: defaultdict(Agreement))
    confusions: Counter[Confusion] = field(default_factory=Counter)
    examples: defaultdict[Confusion, list[int]] = field(default_factory=lambda: defaultdict(list))

    def by_pair(self) -> dict[Pair, Agreement]:
        parts = (self.unassisted, self.assisted)
        return {
            pair: Agreement.total(part[pair] for part in parts if pair in part)
            for pair in sorted({*self.unassisted, *self.assisted})
        }


class Pace(NamedTuple):
    name: str
    passages: int
    this_week: int
    skipped: int
    median_seconds: float | None


def agreement(project: Project) -> AgreementReport:
    rows = (
        project.annotations.filter(state=Annotation.State.SUBMITTED)
        .order_by("passage")
        .values_list("passage", "passage__state", "annotator__username", "first_labels", "assisted")
    )
    report, catalogue = AgreementReport(), project.catalogue
    for (passage_id, state), group in groupby(rows.iterator(), key=itemgetter(0, 1)):
        people = sorted((row[2], unpack(row[3], catalogue), row[4]) for row in group)
        for (one, labels, helped), (other, rival, other_helped) in combinations(people, 2):
            part = report.assisted if helped or other_helped else report.unassisted
            part[one, other].add(labels, rival)
            for confusion in confusions(labels, rival) if labels != rival else ():
                report.confusions[confusion] += 1
                examples = report.examples[confusion]
                may_be_shown = state in (Passage.State.DISPUTED, Passage.State.SETTLED)
                if may_be_shown and len(examples) < MOST_EXAMPLES and passage_id not in examples:
                    examples.append(passage_id)
    return report


def by_pair(project: Project) -> list[dict[str, object]]:
    """As scripts get it."""
    return [
        {
            "annotators": pair,
            "passages": found.texts,
            "mention_f1": found.f1("mention"),
            "triple_f1": found.f1("triple"),
            "relation_kappa": found.kappa(),
        }
        for pair, found in agreement(project).by_pair().items()
    ]


def pace(project: Project) -> list[Pace]:
    """Time runs from claim to first submission. The median ignores breaks."""
    finished = (Annotation.State.SUBMITTED, Annotation.State.SKIPPED)
    rows = project.annotations.filter(state__in=finished).order_by("annotator__username")
    columns = rows.values_list("annotator__username", "state", "claimed_at", "submitted_at")
    week_ago = timezone.now() - timedelta(days=7)
    paces = []
    for name, group in groupby(columns.iterator(), key=itemgetter(0)):
        turns = list(group)
        done = [turn for turn in turns if turn[1] == Annotation.State.SUBMITTED]
        timed = [(start, end) for _, _, start, end in done if start and end]
        seconds = median((end - start).total_seconds() for start, end in timed) if timed else None
        this_week = sum(end >= week_ago for _, end in timed)
        paces.append(Pace(name, len(done), this_week, len(turns) - len(done), seconds))
    return paces
