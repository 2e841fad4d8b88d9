"""Where a file's records are cut into passages, and how much of them goes in at a time."""

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from annotator.actions.imports.survey import Survey, spans_to_keep_whole
from annotator.actions.turns import batch_size
from annotator.models import Project
from annotator.models.corpus import digest_of
from extraction.batching import batched
from extraction.formats.record import Place, Record
from extraction.text.passages import fits_one_passage, passages
from extraction.text.sentences import Span

PASSAGES_A_TRANSACTION = 400  # few enough that nobody's save waits for long


class Source(NamedTuple):
    record: Record
    digest: int
    spans: list[Span]  # none if it has no text, and only problems to list


def batches(project: Project, records: Iterable[Record], survey: Survey) -> Iterator[list[Source]]:
    batch: list[Source] = []
    room = batch_size(PASSAGES_A_TRANSACTION)
    for source in _sources(project, records, survey):
        labels = source.record.labels
        weight = len(source.spans) + len(source.record.problems)
        weight += 1 + 2 * len(labels.triples) if labels else 0
        # A text's annotations go in together if they can.
        if batch and weight > room and (source.digest != batch[-1].digest or room < -weight * 10):
            yield batch
            batch, room = [], batch_size(PASSAGES_A_TRANSACTION)
        batch.append(source)
        room -= weight
    if batch:
        yield batch


def _sources(project: Project, records: Iterable[Record], survey: Survey) -> Iterator[Source]:
    language, recurring = project.text_language, survey.spans_by_recurring_text()
    for record in records:
        text = record.text
        digest = digest_of(text)
        if not text.strip():
            yield Source(record, digest, [])
        elif fits_one_passage(text, language):
            yield Source(record, digest, [(0, len(text))])
        else:
            keep_whole = recurring.get(digest) or spans_to_keep_whole(record)
            whole = Source(record, digest, passages(text, language, keep_whole))
            is_running_text = record.places and record.is_bare and len(whole.spans) > 1
            yield from _new_stretches(project, whole) if is_running_text else [whole]


def _new_stretches(project: Project, whole: Source) -> Iterator[Source]:
    """A text file that comes again after an edit brings only the passages that changed."""
    record = whole.record
    if record.problems:
        yield Source(Record("", problems=record.problems), 0, [])
    for spans in batched(whole.spans, PASSAGES_A_TRANSACTION):
        digests = [digest_of(record.text[start:end]) for start, end in spans]
        stored = set(project.passages.filter(digest__in=digests).values_list("digest", flat=True))
        marked = zip(spans, digests, strict=True)
        for is_known, run in groupby(marked, key=lambda item: item[1] in stored):
            stretch = [span for span, _ in run]
            if is_known:
                yield from (_stretch(record, [span]) for span in stretch)
            else:
                yield _stretch(record, stretch)


def _stretch(record: Record, spans: list[Span]) -> Source:
    offset = spans[0][0]
    text = record.text[offset : spans[-1][1]]
    places = [Place(start - offset, *record.place_of(start)[1:]) for start, _ in spans]
    part = Record(text, places[0].line, heading=record.heading, places=places, split=record.split)
    return Source(part, digest_of(text), [(start - offset, end - offset) for start, end in spans])
