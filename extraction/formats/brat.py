"""brat's standoff files: X.txt, with whole spans and relations from X.ann."""

import re
from bisect import bisect_right
from itertools import accumulate
from operator import itemgetter

from extraction.formats import offsets
from extraction.formats.problems import gettext_noop
from extraction.formats.record import Record, Spans, shortened
from extraction.formats.sections import Block, section
from extraction.types import Labels, Mention, Triple

_SPAN = re.compile(r"(T\S+)\t(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\t(.*))?")
_RELATION = re.compile(r"R\S*\t(\S+) ([^\s:]+):(\S+) ([^\s:]+):(\S+)\s*")
_MENTION_ID = re.compile(r"\bT\d+\b")


def read(text: str, standoff: str, standoff_name: str) -> Record:
    record = unlabelled(text)
    lines = [(n, line) for n, line in enumerate(standoff.split("\n"), 1) if line.strip()]
    if not lines:  # brat makes an empty .ann for each text that nobody has opened
        return record
    record.complete, record.file = True, standoff_name
    item_lines: dict[Spans, int] = {}
    spans = {n: found for n, line in lines if (found := _SPAN.fullmatch(line))}
    ruler = _Tidied(text, _ruler(text, list(spans.values())))
    mentions: list[tuple[str, Mention]] = []
    extents: dict[str, tuple[int, int]] = {}
    for record.line, span in spans.items():
        key, label, _, name = span.groups()
        start, *inner, end = _numbers(span)
        extents[key] = ruler.offset(start), ruler.offset(end)
        if inner:
            template = gettext_noop("A mention cannot be discontinuous.")
            record.skip("mention", template, shortened(name or key), (extents[key],))
        elif mention := record.mention(start, end, label, name, [ruler]):
            mentions.append((key, mention))
            item_lines[mention[:2],] = record.line

    by_id = dict(mentions)
    triples: list[Triple | None] = []
    for record.line, line in lines:
        at = tuple(extents[key] for key in _MENTION_ID.findall(line) if key in extents)
        if link := _RELATION.fullmatch(line):
            relation, role, head, _, tail = link.groups()
            if role == "Arg2":
                head, tail = tail, head
            triples.append(triple := record.triple(by_id.get(head), relation, by_id.get(tail)))
            if triple:
                ends = (triple.head[:2], triple.tail[:2])
                item_lines[ends] = item_lines[ends[::-1]] = record.line
        elif record.line not in spans:
            template = gettext_noop("Only brat’s T and R lines are imported.")
            # An equivalence or an event relates mentions. A comment or an attribute does not.
            tell = record.skip if line[0] in "*ETR" else record.report
            tell("other", template, shortened(" ".join(line.split())), at)
    record.line, record.item_lines = 1, item_lines
    record.labels = Labels.of(record.distinct(triples), (mention for _, mention in mentions))
    return record


def unlabelled(text: str) -> Record:
    """As plain text is read, so that X.txt is the same text with and without X.ann."""
    blocks = [Block(line.strip(), n) for n, line in enumerate(text.split("\n"), 1)]
    return section([block for block in blocks if block.text] or blocks, "")


class _Tidied(offsets.Ruler):
    """From the file's offsets to those in its text without indents and empty lines."""

    def __init__(self, text: str, ruler: offsets.Ruler) -> None:
        self._ruler, self._length = ruler, len(text)
        self._lines = [found.span() for found in re.finditer(r"\S(?:.*\S)?", text)]
        self._moved_to = [0, *accumulate(end - start + 1 for start, end in self._lines)]

    def offset(self, unit: int) -> int:
        offset = self._ruler.offset(unit)
        if not 0 <= offset <= self._length:
            return -1
        index = bisect_right(self._lines, offset, key=itemgetter(0)) - 1
        if index < 0:
            return 0
        start, end = self._lines[index]
        return self._moved_to[index] + min(offset, end) - start


def _numbers(span: re.Match[str]) -> list[int]:
    return [int(number) for number in span[3].replace(";", " ").split()]


def _ruler(text: str, spans: list[re.Match[str]]) -> offsets.Ruler:
    """The file may have been saved differently since. The spans' own text tells how it was."""
    named = [(_numbers(span), (span[4] or "").strip()) for span in spans]

    def hits(ruler: offsets.Ruler) -> int:
        return sum(
            text[ruler.offset(numbers[0]) : ruler.offset(numbers[-1])] == name
            for numbers, name in named
        )

    return max([*offsets.as_saved(text), offsets.utf16(text)], key=hits)
