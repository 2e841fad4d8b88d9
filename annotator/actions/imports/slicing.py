"""Sharing a record's labels out among its passages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import accumulate

from django.utils.translation import gettext_noop

from extraction.formats.record import Record
from extraction.types import Labels, Mention, Prediction, Triple
from ontology.labels import MAX_ITEMS

_ACROSS = gettext_noop("It reaches from one passage into another.")
_TOO_MANY = gettext_noop("A passage holds at most %(most)s mentions and triples.")
_ALONE = gettext_noop("Entities without triples: the passage is left to be labelled.")


def slices(record: Record, texts: list[str]) -> list[Record]:
    """One record for each of the texts that tile this one, with offsets of its own."""
    labels = record.labels
    if len(texts) == 1 and (
        labels is None
        or (
            (record.complete or labels.triples)
            and max(len(labels.mentions), len(labels.triples)) <= MAX_ITEMS
        )
    ):
        return [record]
    return _shared_out(record, texts)


def _shared_out(record: Record, texts: list[str]) -> list[Record]:
    starts = [0, *accumulate(map(len, texts))]

    def index_of(start: int, end: int) -> int | None:
        index = bisect_right(starts, start) - 1
        return index if end <= starts[index + 1] else None

    def by_passage(triples: Iterable[Triple]) -> defaultdict[int, list[Triple]]:
        found = defaultdict(list)
        for triple in sorted(triples):
            if (index := index_of(*triple.extent)) is None:
                record.skip_triple(triple, _ACROSS)
            else:
                found[index].append(triple)
        return found

    labels, scores = record.labels or Labels(), dict(record.predictions)
    triples, rejected, predicted = map(by_passage, (labels.triples, record.rejected, scores))
    mentions: defaultdict[int, list[Mention]] = defaultdict(list)
    for mention in sorted(labels.mentions):
        if (index := index_of(mention.start, mention.end)) is None:
            record.skip_mention(mention, _ACROSS)
        else:
            mentions[index].append(mention)

    for index in list(mentions):
        if max(len(mentions[index]), len(triples[index])) > MAX_ITEMS:
            for triple in triples.pop(index, ()):
                record.skip_triple(triple, _TOO_MANY, most=MAX_ITEMS)
            for mention in mentions.pop(index):
                record.skip_mention(mention, _TOO_MANY, most=MAX_ITEMS)

    parts, complete = [], record.completeness(starts[:-1])
    for index, (text, start) in enumerate(zip(texts, starts, strict=False)):
        part = Record(text, record.line, split=record.split, annotator=record.annotator)
        part.complete, part.unsought = complete[index], record.unsought
        # Mentions alone would take the passage out of labelling and teach the models nothing.
        if part.complete or triples[index] or (mentions[index] and rejected[index]):
            part.labels = Labels(
                frozenset(mention.shifted(-start) for mention in mentions[index]),
                frozenset(triple.shifted(-start) for triple in triples[index]),
            )
        else:
            for mention in mentions[index]:
                record.skip_mention(mention, _ALONE)
        part.rejected = frozenset(triple.shifted(-start) for triple in rejected[index])
        part.predictions = tuple(Prediction(t.shifted(-start), scores[t]) for t in predicted[index])
        part.file, part.item_lines, part.offset = record.file, record.item_lines, start
        parts.append(part)
    return parts
