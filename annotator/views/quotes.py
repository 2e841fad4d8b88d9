"""Text cut into pieces for highlighting."""

from collections.abc import Sequence
from itertools import pairwise

from annotator.models import Evidence, Proposal
from extraction.text.sentences import Span, quote

Pieces = list[tuple[str, bool]]  # each with whether it is marked


def quoted(row: Evidence | Proposal) -> Pieces:
    spans = [(row.head_start, row.head_end), (row.tail_start, row.tail_end)]
    return highlighted(row.passage.text, spans) if row.passage else []


def highlighted(text: str, marked: Sequence[Span], within: Span | None = None) -> Pieces:
    """By default, the whole sentences around the marked spans."""
    edges = [offset for span in marked for offset in span]
    cuts = sorted({*edges, *(within or quote(text, min(edges), max(edges)))})
    return [
        (text[start:end], any(first <= start < last for first, last in marked))
        for start, end in pairwise(cuts)
    ]
