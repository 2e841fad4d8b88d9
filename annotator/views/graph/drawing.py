"""Boxes and arrows in a picture's own units, ready for its template. A point is x + yj."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

_FONT, _SMALL_FONT = 14, 11
_LONGEST_LABEL = 12  # full-width characters
_SMALLEST = 820 + 260j  # so that a few boxes are not blown up
_ALONG = 0.5, 0.4, 0.6, 0.3, 0.7  # where on its arrow a label is tried
_ECHO = 50  # this near to the same label, the colour says enough
_MARGIN = 24 + 24j


@dataclass
class Box:
    key: str
    name: str
    colour: str
    href: str
    about: str  # its type, or what it stands for
    kind: str = ""  # "centre" or "more"
    badge: str = ""
    at: complex = 0

    @property
    def label(self) -> str:
        text = plain(self.name)
        if _ems(text[: 4 * _LONGEST_LABEL]) <= _LONGEST_LABEL:
            return text
        return next(
            f"{text[:n]}…"
            for n in range(3 * _LONGEST_LABEL, 0, -1)
            if _ems(text[:n]) < _LONGEST_LABEL
        )

    @cached_property
    def size(self) -> complex:
        scale = 1.2 if self.kind == "centre" else 1
        width = _ems(self.label) * _FONT + text_width(self.badge) + 22
        return complex(round(width * scale), round(27 * scale))

    @property
    def corner(self) -> complex:
        return -self.size / 2

    @property
    def xy(self) -> str:
        return _xy(self.at)

    @property
    def title(self) -> str:
        return plain(f"{self.name} · {self.about}")

    @cached_property
    def outline(self) -> str:
        radius = self.size.imag / 2
        half, turn = self.size.real / 2 - radius, f"a{radius},{radius} 0 0 1 0,"
        return f"M{-half},{-radius}H{half}{turn}{2 * radius}H{-half}{turn}{-2 * radius}z"

    def rim_towards(self, point: complex) -> complex:
        way = point - self.at
        return self.at + way / max(
            abs(way.real) / (self.size.real / 2 + 1), abs(way.imag) / (self.size.imag / 2 + 2), 1
        )


@dataclass
class Arrow:
    head: Box
    tail: Box
    label: str
    colour: str
    href: str
    about: str = ""
    weight: float = 1.2
    is_directed: bool = True
    path: str = ""
    tip: str = ""
    label_at: complex | None = None  # None where there is no room

    @property
    def label_xy(self) -> str:
        return _xy(self.label_at or 0)


class Frame(NamedTuple):
    corner: complex
    size: complex


def plain(text: str) -> str:
    """On one line, and without the characters that XML forbids."""
    return "".join(c if unicodedata.category(c) not in ("Cc", "Cn") else " " for c in text)


def text_width(text: str) -> float:
    return _ems(text) * _SMALL_FONT


def route(arrows: list[Arrow], boxes: list[Box]) -> None:
    """Arrows between the same two boxes bow apart, and a label goes where it covers nothing."""
    pairs = [frozenset((arrow.head.key, arrow.tail.key)) for arrow in arrows]
    alike, placed = Counter(pairs), Counter[frozenset[str]]()
    taken = [(box.at, box.size) for box in boxes]
    spots = []
    for arrow, pair in zip(arrows, pairs, strict=True):
        head, tail = arrow.head, arrow.tail
        if head is tail:
            bend = head.at - (70 + 30 * placed[pair]) * 1j
            start, end = head.rim_towards(bend) - 14, head.rim_towards(bend) + 14
        else:
            way = (tail.at - head.at) * (1 if head.key < tail.key else -1)
            bow = (placed[pair] - (alike[pair] - 1) / 2) * 44j * way / max(abs(way), 1)
            middle = (head.at + tail.at) / 2 + bow
            start, end = head.rim_towards(middle), tail.rim_towards(middle)
            bend = (start + end) / 2 + bow
        placed[pair] += 1
        arrow.path = f"M{_xy(start)}Q{_xy(bend)} {_xy(end)}"
        if arrow.is_directed:
            back = (bend - end) / max(abs(bend - end), 1) * (7 + arrow.weight)
            arrow.tip = " ".join(_xy(end + back * turn) for turn in (0, 1 + 0.42j, 1 - 0.42j))
            taken.append((end + back / 2, 8 + 8j))
        spots.append([(1 - t) ** 2 * start + 2 * t * (1 - t) * bend + t**2 * end for t in _ALONG])
    _place_labels(arrows, spots, taken)


def _place_labels(
    arrows: list[Arrow], spots: list[list[complex]], taken: list[tuple[complex, complex]]
) -> None:
    """On its arrow, or else just beside it. `taken` has the centres and sizes of what is drawn."""
    said: defaultdict[str, list[complex]] = defaultdict(list)
    for arrow, along in zip(arrows, spots, strict=True):
        if any(abs(along[0] - other) < _ECHO for other in said[arrow.label]):
            continue
        size = complex(text_width(arrow.label) + 4, _SMALL_FONT + 3)
        for spot in (*along, along[0] - 11j, along[0] + 11j):
            if not any(_overlap(spot - at, size + other) for at, other in taken):
                arrow.label_at = spot
                taken.append((spot, size))
                said[arrow.label].append(spot)
                break


def frame_of(boxes: list[Box]) -> Frame:
    corners = [box.at + side * box.corner for box in boxes for side in (1, -1)]
    low, high = (
        complex(f(c.real for c in corners), f(c.imag for c in corners)) for f in (min, max)
    )
    needed = high - low + 2 * _MARGIN
    size = complex(max(needed.real, _SMALLEST.real), max(needed.imag, _SMALLEST.imag))
    return Frame((low + high - size) / 2, size)


def _ems(text: str) -> float:
    """An estimate, since the reader's font is not known."""
    return sum(
        1
        if unicodedata.east_asian_width(c) in "WF"
        else 0.72
        if c.isupper() or c in "mw"
        else 0.34
        if c in "iljtf .,'"
        else 0.6
        for c in text
    )


def _overlap(offset: complex, sizes: complex) -> bool:
    return 2 * abs(offset.real) < sizes.real and 2 * abs(offset.imag) < sizes.imag


def _xy(point: complex) -> str:
    return f"{point.real:.1f},{point.imag:.1f}"
