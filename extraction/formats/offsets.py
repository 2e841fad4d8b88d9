"""Other tools' ways of counting through a text."""

import re
from bisect import bisect_left

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_LINE_END = re.compile("\n")


class Ruler:
    """Counts some characters twice, and may begin before the text."""

    def __init__(self, doubled: list[int], lead: int = 0) -> None:
        self._doubled, self._lead = doubled, lead
        self._starts = [offset + before for before, offset in enumerate(doubled)]

    def offset(self, unit: int) -> int:
        """In code points. The middle of a character is nowhere, and so -1."""
        unit -= self._lead
        before = bisect_left(self._starts, unit)
        return -1 if before and self._starts[before - 1] + 1 == unit else unit - before

    def unit(self, offset: int) -> int:
        return offset + bisect_left(self._doubled, offset) + self._lead


CODE_POINTS = Ruler([])


def utf16(text: str) -> Ruler:
    doubled = [match.start() for match in _ASTRAL.finditer(text)]
    return Ruler(doubled) if doubled else CODE_POINTS


def as_saved(text: str) -> list[Ruler]:
    """Over a file with either line end, with or without a byte order mark."""
    line_ends = [match.start() for match in _LINE_END.finditer(text)]
    return [Ruler(doubled, lead) for lead in (0, 1) for doubled in ([], line_ends)]
