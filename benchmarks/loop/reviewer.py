"""A reviewer who knows the human labels, and works through the app's own actions."""

import random
from collections import defaultdict
from collections.abc import Sequence

from annotator.actions.review.passages import Review, save_review
from annotator.actions.review.taking import take_fact, take_passage
from annotator.actions.review.verdicts import judge
from annotator.models import Passage, Project
from annotator.models.corpus import digest_of
from annotator.queries.adjudication import standing_labels
from annotator.queries.review.candidates import candidates
from annotator.queries.review.filters import Wanted
from annotator.queries.review.queue import waiting
from extraction.types import Example, Labels, Triple

VERDICT, ADDED_TRIPLE, COMPLETED_PASSAGE = 1, 3, 1  # in actions


def true_triples(project: Project, records: Sequence[Example]) -> dict[int, set[Triple]]:
    """For each passage cut from these records, the triples that lie within it."""
    by_source: dict[int, set[Triple]] = defaultdict(set)
    for record in records:
        by_source[digest_of(record.text)] |= record.labels.triples
    return {
        passage.pk: {
            triple.shifted(-passage.offset)
            for triple in by_source[passage.source_digest]
            if passage.offset <= triple.extent[0]
            and triple.extent[1] <= passage.offset + len(passage.text)
            and triple.head[:2] != triple.tail[:2]
        }
        for passage in project.passages.all()
        if passage.source_digest in by_source
    }


class Reviewer:
    """Every proposal costs a verdict, though Enter accepts several. A correction costs four."""

    def __init__(self, project: Project, truth: dict[int, set[Triple]]) -> None:
        self.project, self.truth = project, truth
        self.user = project.members.get().user
        self.work: list[tuple[int, int]] = []  # each step's actions, and the triples it brought

    @property
    def actions(self) -> int:
        return sum(actions for actions, _ in self.work)

    def judge_facts(self, least: float) -> None:
        """Accept and reject, and nothing else."""
        while found := take_fact(self.project, self.user, Wanted(least=least)):
            passage, triple = found[0].passage, found[0].triple
            is_right = triple in self.truth[passage.pk]
            judge(self.project, self.user, passage, triple, is_right)
            self.work.append((VERDICT, int(is_right)))

    def complete_passages(self, most: int) -> None:
        for _ in range(most):
            offers = (Wanted(), Wanted(unfinished=True))
            found = (take_passage(self.project, self.user, wanted) for wanted in offers)
            if passage := next(filter(None, found), None):
                self._complete(passage)

    def spend(self, actions: int, informative: bool) -> None:
        """On whole passages: the most informative, or ones drawn at random."""
        ids = sorted(set(waiting(self.project).values_list("passage", flat=True)))
        random.Random(0).shuffle(ids)
        while self.actions < actions:
            if informative:
                passage = take_passage(self.project, self.user, Wanted(order="informative"))
            else:
                passage = Passage.objects.get(pk=ids.pop())
            assert passage, "the queue outlasts the budget"
            self._complete(passage)

    def _complete(self, passage: Passage) -> None:
        true = self.truth[passage.pk]
        accepted, rejected = standing_labels(self.project, passage)
        proposed = [candidate.triple for candidate in candidates(self.project, passage)]
        self.work += [(VERDICT, int(triple in true)) for triple in proposed]
        self.work += [(ADDED_TRIPLE, 1)] * len(true - accepted.triples - set(proposed))
        self.work.append((COMPLETED_PASSAGE, 0))
        review = Review(Labels.of(true), (rejected | set(proposed)) - true, complete=True)
        save_review(self.project, self.user, passage, review, passage.revision)
