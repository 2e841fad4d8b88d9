"""Agreement between annotators and their pace, counted on their first submissions."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import accumulate, combinations, groupby
from operator import attrgetter
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import F
from django.utils import timezone

from annotator.models import AgreementSoFar, Annotation, Passage, Project
from annotator.models.bulk import one_moment
from annotator.queries.tallies import tallies, tally
from extraction.agreement import Agreement, Level, confusions
from ontology.catalogue import Catalogue
from ontology.labels import unpack

MOST_EXAMPLES = 3

_EXAMPLES_KEPT = 30  # since some may still be open
_SUBMITTED = Annotation.State.SUBMITTED
_READ = ("passage", "name", "first_labels", "assisted", "claimed_at", "submitted_at")

Pair = tuple[str, str]
Confusion = tuple[Level, str, str]


@dataclass
class AgreementReport:
    submissions: int = 0
    # A pair's passages count as assisted if either of the two was shown suggestions.
    parts: defaultdict[tuple[Pair, bool], Agreement] = field(
        default_factory=lambda: defaultdict(Agreement)
    )
    confusions: Counter[Confusion] = field(default_factory=Counter)
    examples: defaultdict[Confusion, list[int]] = field(default_factory=lambda: defaultdict(list))
    # Of each person's work on the page: how often it took so many seconds, and when it was done.
    seconds: Counter[tuple[str, int]] = field(default_factory=Counter)
    hours: Counter[tuple[str, int]] = field(default_factory=Counter)

    def by_pair(self) -> dict[Pair, Agreement]:
        grouped = groupby(sorted(self.parts), key=lambda key: key[0])
        return {pair: Agreement.total(map(self.parts.__getitem__, keys)) for pair, keys in grouped}

    def unassisted(self) -> dict[Pair, Agreement]:
        return {pair: self.parts[pair, helped] for pair, helped in sorted(self.parts) if not helped}

    def add(self, rows: Iterable[Any], after: datetime | None, catalogue: Catalogue) -> None:
        """The rows come passage by passage. Those up to `after` have been added before."""
        week_began = _week_began()
        self.hours = Counter({key: n for key, n in self.hours.items() if key[1] >= week_began})
        for _, group in groupby(rows, key=attrgetter("passage")):
            turns = sorted(group, key=attrgetter("name"))
            new = [turn for turn in turns if not after or turn.submitted_at > after]
            self.submissions += len(new)
            for turn in new:
                if turn.claimed_at:
                    took = turn.submitted_at - turn.claimed_at
                    self.seconds[turn.name, round(took.total_seconds())] += 1
                    self.hours[turn.name, _hour(turn.submitted_at)] += 1
            for one, other in combinations(turns, 2):
                if one in new or other in new:
                    self._compare(one, other, catalogue)

    def _compare(self, one: Any, other: Any, catalogue: Catalogue) -> None:
        labels, agree = unpack(one.first_labels, catalogue), one.first_labels == other.first_labels
        rival = labels if agree else unpack(other.first_labels, catalogue)
        self.parts[(one.name, other.name), one.assisted or other.assisted].add(labels, rival)
        for confusion in () if agree else confusions(labels, rival):
            self.confusions[confusion] += 1
            examples = self.examples[confusion]
            if len(examples) < _EXAMPLES_KEPT and one.passage not in examples:
                examples.append(one.passage)

    def as_json(self) -> Any:
        parts = [
            [key, part.texts, *map(_items, (part.both, part.first, part.second, part.shared_pairs))]
            for key, part in self.parts.items()
        ]
        others = (self.confusions, self.examples, self.seconds, self.hours)
        return [self.submissions, parts, *map(_items, others)]

    @classmethod
    def from_json(cls, sums: Any) -> "AgreementReport":
        submissions, parts, confused, examples, seconds, hours = sums
        report = cls(submissions, confusions=_counter(confused))
        report.seconds, report.hours = _counter(seconds), _counter(hours)
        report.examples.update((_tuples(key), passages) for key, passages in examples)
        for key, texts, *counters in parts:
            report.parts[_tuples(key)] = Agreement(texts, *map(_counter, counters))
        return report


class Caught(NamedTuple):
    """The report, with what would let the next one start from here."""

    report: AgreementReport
    newly_read: int
    until: datetime | None
    basis: Any


class Pace(NamedTuple):
    name: str
    passages: int
    this_week: int
    skipped: int
    median_seconds: int | None


def catch_up(project: Project) -> Caught:
    """From the stored sums, where they still hold and account for every earlier submission."""
    catalogue = project.catalogue
    submitted = project.annotations.filter(state=_SUBMITTED)
    with one_moment():
        counts, rewritten = tallies(project, "annotations", "rewritten submissions")
        names = [[term.pk, term.name] for term in (*catalogue.types, *catalogue.relations)]
        basis = [rewritten.total(), names]
        stored = AgreementSoFar.objects.filter(project=project).first()
        report, after, rows = AgreementReport(), None, submitted
        if stored and stored.basis == basis:
            earlier = AgreementReport.from_json(stored.sums)
            later = submitted.filter(submitted_at__gt=stored.until)
            if earlier.submissions + later.count() == counts.of(_SUBMITTED):
                report, after = earlier, stored.until
                rows = Annotation.objects.filter(
                    passage__in=later.values("passage"), state=_SUBMITTED
                )
        before = report.submissions
        named = rows.annotate(name=F("annotator__username")).order_by("passage")
        report.add(named.values_list(*_READ, named=True).iterator(), after, catalogue)
        until = submitted.order_by("submitted_at").values_list("submitted_at", flat=True).last()
    return Caught(report, report.submissions - before, until, basis)


def shown_examples(report: AgreementReport, confusion: Confusion) -> list[int]:
    """Not a passage that is still open, whose labels are secret."""
    passages = Passage.objects.filter(pk__in=report.examples[confusion])
    closed = passages.exclude(state__in=Passage.UNDECIDED).order_by("pk")
    return list(closed.values_list("pk", flat=True)[:MOST_EXAMPLES])


def by_pair(report: AgreementReport) -> list[dict[str, object]]:
    """As scripts get it."""
    return [
        {
            "annotators": pair,
            "passages": found.texts,
            "mention_f1": found.f1("mention"),
            "triple_f1": found.f1("triple"),
            "relation_kappa": found.kappa(),
        }
        for pair, found in report.by_pair().items()
    ]


def pace(project: Project, report: AgreementReport) -> list[Pace]:
    """Time runs from claim to first submission. The median ignores breaks."""
    counts, week_began = tally(project, "annotations"), _week_began()
    times, this_week = defaultdict[str, dict[int, int]](dict), Counter[str]()
    for (name, seconds), often in sorted(report.seconds.items()):
        times[name][seconds] = often
    for (name, hour), done in report.hours.items():
        this_week[name] += done * (hour >= week_began)
    people = User.objects.filter(pk__in={int(user) for _, user in counts}).order_by("username")
    return [
        Pace(
            name,
            counts.of(_SUBMITTED, pk),
            this_week[name],
            counts.of(Annotation.State.SKIPPED, pk),
            _median(times[name]) if times[name] else None,
        )
        for pk, name in people.values_list("pk", "username")
    ]


def _median(often: dict[int, int]) -> int:
    so_far = list(accumulate(often.values()))
    return list(often)[bisect_right(so_far, (so_far[-1] - 1) // 2)]


def _hour(moment: datetime) -> int:
    return int(moment.timestamp() // 3600)


def _week_began() -> int:
    return _hour(timezone.now() - timedelta(days=7))


def _items(mapping: dict[Any, Any]) -> list[Any]:
    return list(mapping.items())


def _counter(items: list[Any]) -> Counter[Any]:
    return Counter({_tuples(key): count for key, count in items})


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
