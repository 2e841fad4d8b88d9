"""Sharing a record's labels out among its passages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from django.utils.translation import gettext_noop

from extraction.formats.record import Record
from extraction.types import Labels, Mention, Prediction, Triple
from ontology.labels import MAX_ITEMS


def slices(record: Record, texts: list[str]) -> list[Record]:
    """One record for each of the texts that tile this one, with offsets of its own."""
    starts = [0, *accumulate(map(len, texts))]

    def index_of(start: int, end: int) -> int | None:
        index = bisect_right(starts, start) - 1
        if end <= starts[index + 1]:
            return index
        record.skip(
            gettext_noop("The labels at %(start)s–%(end)s reach from one passage into another."),
            start=start,
            end=end,
        )
        return None

    def shared_out(triples: Iterable[Triple]) -> defaultdict[int, dict[Triple, Triple]]:
        parts: defaultdict[int, dict[Triple, Triple]] = defaultdict(dict)
        for triple in sorted(triples):
            if (index := index_of(*triple.extent)) is not None:
                parts[index][triple] = triple.shifted(-starts[index])
        return parts

    labels, scores = record.labels or Labels(), dict(record.predictions)
    triples, rejected, predicted = map(shared_out, (labels.triples, record.rejected, scores))
    mentions: defaultdict[int, set[Mention]] = defaultdict(set)
    for mention in sorted(labels.mentions):
        if (index := index_of(mention.start, mention.end)) is not None:
            mentions[index].add(mention.shifted(-starts[index]))
    for index in list(mentions):
        if max(len(mentions[index]), len(triples[index])) > MAX_ITEMS:
            template = gettext_noop("A passage holds at most %(most)s mentions and triples.")
            record.skip(template, most=MAX_ITEMS)
            del mentions[index], triples[index]

    parts = []
    lost_items = bool(record.problems)
    for index, text in enumerate(texts):
        # Mentions alone would take the passage out of labelling and teach the models nothing.
        labelled = record.complete or triples[index] or (mentions[index] and rejected[index])
        if mentions[index] and not labelled and not lost_items:
            record.skip(
                gettext_noop("Entities without triples: the passage is left to be labelled.")
            )
        parts.append(
            Record(
                text,
                record.line,
                labels=Labels.of(triples[index].values(), mentions[index]) if labelled else None,
                complete=record.complete,
                rejected=frozenset(rejected[index].values()),
                predictions=tuple(Prediction(t, scores[at]) for at, t in predicted[index].items()),
                split=record.split,
                annotator=record.annotator,
            )
        )
    return parts
