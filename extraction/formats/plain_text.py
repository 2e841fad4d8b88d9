"""Plain text. Only a line that starts with “# ” means anything: it is a heading."""

import re
from collections.abc import Iterable, Iterator

from extraction.formats.sections import Block

_HEADING = re.compile(r"#{1,6}[ \t]+\S")


def blocks(lines: Iterable[str]) -> Iterator[Block]:
    for number, line in enumerate(lines, 1):
        if _HEADING.match(line):
            yield Block(line.strip("# \t"), number, is_heading=True)
        else:
            yield Block(line.strip(), number)
