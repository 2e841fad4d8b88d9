"""Running text as records. A heading starts a new one, and names it."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from extraction.formats.record import Place, Record

_LONGEST_SECTION = 1_000_000  # characters; it bounds the memory that a file without headings takes
_LONGEST_HEADING = 200


class Block(NamedTuple):
    text: str
    line: int
    page: int = 0
    is_heading: bool = False
    joint: str = "\n"  # what comes between the block before and this one


def sections(blocks: Iterable[Block]) -> Iterator[Record]:
    heading = ""
    headings: list[Block] = []  # that no text has followed yet
    body: list[Block] = []
    length = 0
    for block in blocks:
        if not block.text:
            continue
        is_heading = block.is_heading and _could_be_a_heading(block.text)
        if body and (is_heading or (length > _LONGEST_SECTION and block.joint == "\n")):
            yield section(body, heading)
            body, length = [], 0
        if is_heading:
            headings.append(block)
            continue
        if headings:
            # A table of contents, or a list set in a heading's style, is text.
            if len(headings) > 6:
                yield section(headings[:-1], heading)
                del headings[:-1]
            heading, headings = " / ".join(above.text for above in headings), []
        body.append(block)
        length += len(block.text)
    if body or headings:
        yield section(body or headings, heading if body else "")


def _could_be_a_heading(text: str) -> bool:
    """Numbered clauses are often set in a heading's style, and they are text to label."""
    return len(text) <= _LONGEST_HEADING and not text.endswith(tuple("。；;：:."))


def section(blocks: list[Block], heading: str) -> Record:
    pieces: list[str] = []
    places = []
    offset = 0
    for block in blocks:
        joint = block.joint if pieces else ""
        places.append(Place(offset + len(joint), block.line, block.page))
        pieces += (joint, block.text)
        offset += len(joint) + len(block.text)
    return Record("".join(pieces), blocks[0].line, heading=heading, places=places)
