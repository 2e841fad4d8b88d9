"""Where a file's records are cut into passages, and how much of them goes in at a time."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from annotator.actions.imports.report import ImportReport
from annotator.models import Project
from annotator.models.corpus import digest_of
from extraction.formats.record import Record
from extraction.text.passages import passages
from extraction.text.sentences import Span

WIDEST_TRIPLE = 2000  # characters; a passage is not stretched further for one triple
PASSAGES_A_TRANSACTION = 400  # few enough that nobody's save waits for long


class Source(NamedTuple):
    record: Record
    spans: list[Span]


def batches(project: Project, records: list[Record], report: ImportReport) -> list[list[Source]]:
    keep_whole: defaultdict[str, list[Span]] = defaultdict(list)
    for record in records:
        if spans := [span for span in record.marked_spans() if span[1] - span[0] <= WIDEST_TRIPLE]:
            keep_whole[record.text] += spans

    found: list[list[Source]] = []
    room = 0
    for record in records:
        spans = passages(record.text, project.text_language, keep_whole.get(record.text, ()))
        is_running_text = record.spans_lines and len(spans) > 1
        whole = Source(record, spans)
        for source in _new_stretches(project, whole, report) if is_running_text else [whole]:
            if len(source.spans) > room:
                found.append([])
                room = PASSAGES_A_TRANSACTION
            found[-1].append(source)
            room -= len(source.spans)
    return found


def _new_stretches(project: Project, whole: Source, report: ImportReport) -> Iterator[Source]:
    """A text file that comes again after an edit brings only the passages that changed."""
    record, line = whole.record, whole.record.line
    for first in range(0, len(whole.spans), PASSAGES_A_TRANSACTION):
        spans = whole.spans[first : first + PASSAGES_A_TRANSACTION]
        digests = [digest_of(record.text[start:end]) for start, end in spans]
        stored = set(project.passages.filter(digest__in=digests).values_list("digest", flat=True))
        marked = zip(spans, (digest in stored for digest in digests), strict=True)
        for is_stored, run in groupby(marked, key=lambda item: item[1]):
            stretch = [span for span, _ in run]
            offset = stretch[0][0]
            text = record.text[offset : stretch[-1][1]]
            if is_stored:
                report.known_texts += len(stretch)
            else:
                shifted = [(start - offset, end - offset) for start, end in stretch]
                yield Source(replace(record, text=text, line=line), shifted)
            line += text.count("\n")
