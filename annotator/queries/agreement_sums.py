"""What first submissions add up to. The sums can be stored, and added to later."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from itertools import combinations, groupby
from operator import attrgetter
from statistics import median
from typing import Any

from django.utils import timezone

from extraction.agreement import Agreement, Level, confusions
from ontology.catalogue import Catalogue
from ontology.labels import unpack

READ = ("passage", "name", "first_labels", "assisted", "claimed_at", "submitted_at")
_EXAMPLES_KEPT = 30  # since some may still be open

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

    def this_week(self, name: str) -> int:
        began = _week_began()
        return sum(n for (whose, hour), n in self.hours.items() if whose == name and hour >= began)

    def median_seconds(self, name: str) -> float | None:
        own = Counter({seconds: n for (whose, seconds), n in self.seconds.items() if whose == name})
        return median(own.elements()) if own else None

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


def _hour(moment: datetime) -> int:
    return int(moment.timestamp() // 3600)


def _week_began() -> int:
    return _hour(timezone.now() - timedelta(days=7))


def _items(mapping: Any) -> list[Any]:
    return list(mapping.items())


def _counter(items: list[Any]) -> Counter[Any]:
    return Counter({_tuples(key): count for key, count in items})


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
