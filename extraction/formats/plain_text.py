"""Plain text. A Markdown heading starts a new record and names it."""

import re
from collections.abc import Iterator
from itertools import groupby

from extraction.formats.record import Record

_HEADING = re.compile(r"#{1,6}[ \t]+(\S.*)")


def read(lines: list[str]) -> Iterator[Record]:
    heading = ""
    numbered = enumerate(lines, 1)
    for is_heading, run in groupby(numbered, key=lambda item: bool(_HEADING.match(item[1]))):
        kept = [(number, line.strip()) for number, line in run]
        if is_heading:
            heading = " / ".join(line.strip("# \t") for _, line in kept)
        elif first := next((number for number, line in kept if line), None):
            text = "\n".join(line for _, line in kept).strip()
            yield Record(text, first, heading=heading, spans_lines=True)
