"""A long list, a stretch at a time. No read counts or skips more than a bounded number of rows."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.db.models import Q

from annotator.queries.paging import FEW, Listing, Rows, count_up_to, passing

DEEPEST = 10_000  # rows that numbered pages reach
_MOST_COUNTED = 50_000
_SECONDS = 0.03  # that one request may search for
END = "end"


class Place(NamedTuple):
    """Where a stretch begins. `after` and `before` are ids, taken in the order of the list."""

    after: int | None = None
    before: int | str | None = None  # or END
    page: int | None = None  # the only way through a list that is not by id
    found: Sequence[int] = ()  # so far, by a search that goes on
    from_an_end: bool | None = None  # that search began at an end of the list


@dataclass(frozen=True)
class Stretch:
    rows: list[Any]
    count: int | None  # of the whole list, unless that would take too long
    previous: Place | None = None
    next: Place | None = None
    searching: Place | None = None  # it is not full yet, and this goes on filling it
    is_cut: bool = False  # the next page is too deep to be reached

    is_stretch = True

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)


def stretch(listing: Listing, place: Place, size: int) -> Stretch:
    return stretch_of_long(listing.if_short() or listing, place, size)


def first_rows(listing: Listing, size: int) -> list[Any]:
    """As many as are found at once, for a glimpse of a list that is by id."""
    if short := listing.if_short():
        return list(short.rows[:size])
    return _by_id(listing, Place(), size, time.monotonic() + _SECONDS / 4).rows


def stretch_of_long(listing: Listing, place: Place, size: int) -> Stretch:
    deadline = time.monotonic() + _SECONDS
    if listing.is_by_id and not place.page:
        found = _by_id(listing, place, size, deadline)
    else:
        found = _by_number(listing, place.page or 1, size)
    if found.count is None and not found.searching:
        return replace(found, count=_count(listing, deadline))
    return found


def _by_number(listing: Listing, page: int, size: int) -> Stretch:
    start = (page - 1) * size
    if start >= DEEPEST:
        return Stretch([], listing.count, Place(page=max(1, DEEPEST // size)), is_cut=True)
    rows = list(listing.rows[start : start + size + 1])
    goes_on, is_deepest = len(rows) > size, start + size >= DEEPEST
    onward = None
    if goes_on:
        onward = Place(after=rows[size - 1].pk) if listing.is_by_id else Place(page=page + 1)
    return Stretch(
        rows[:size],
        start + len(rows) if not goes_on and (rows or not start) else listing.count,
        previous=Place(page=page - 1) if page > 1 else None,
        next=onward,
        is_cut=goes_on and is_deepest and not listing.is_by_id,
    )


def _by_id(listing: Listing, place: Place, size: int, deadline: float) -> Stretch:
    backwards = place.before is not None
    start = place.before if backwards else place.after
    walk = _Walk(listing, listing.is_descending != backwards, None if start == END else start)
    rows = walk.read(size + 1, place.found, deadline)
    goes_on, rows = len(rows) > size or not walk.has_ended, rows[:size]
    ids = [row.pk for row in rows]

    forth, back = ("before", "after") if backwards else ("after", "before")
    reached = ids[-1] if len(ids) == size else walk.reached
    onward = Place()._replace(**{forth: reached}) if goes_on else None
    from_an_end = start in (None, END) or place.from_an_end
    behind = Place()._replace(**{back: ids[0]}) if ids and not from_an_end else None
    searching = None
    if onward and len(ids) < size:
        searching = onward._replace(found=ids, from_an_end=from_an_end or None)
    return Stretch(
        rows[::-1] if backwards else rows,
        len(ids) if from_an_end and not goes_on else listing.count,
        previous=onward if backwards else behind,
        next=behind if backwards else onward,
        searching=searching,
    )


def _count(listing: Listing, deadline: float) -> int | None:
    if listing.scope is None:
        return None if listing.is_long else count_up_to(DEEPEST, listing.rows)
    if count_up_to(_MOST_COUNTED * listing.first_look // FEW, listing.scope) is None:
        return None
    walk = _Walk(listing, False, None)
    count = sum(window.count() for window in walk.windows(listing.scope, deadline))
    return count if walk.has_ended else None


class _Walk:
    """Through a list's scope, in windows that grow for as long as the time allows."""

    def __init__(self, listing: Listing, descending: bool, start: Any) -> None:
        self.listing, self.reached, self.has_ended = listing, start, False
        self.order, self.beyond, self.up_to = (
            ("-pk", "pk__lt", "pk__gte") if descending else ("pk", "pk__gt", "pk__lte")
        )

    def read(self, most: int, found: Sequence[int], deadline: float) -> list[Any]:
        listing = self.listing
        if listing.scope is None:
            self.has_ended = True
            return list(listing.rows.filter(self._past(self.reached)).order_by(self.order)[:most])
        ids = listing.passing(found[: most - 1]) if found else []
        for window in self.windows(listing.scope, deadline):
            ids += window[: most - len(ids)]
            if len(ids) == most:
                break
        return list(listing.picked(ids).order_by(self.order))

    def windows(self, scope: Rows, deadline: float) -> Iterator[Rows]:
        """Each gives the ids of its rows. There is always one, however late it is."""
        rows, size = self.listing.rows, self.listing.first_look
        ahead = scope.order_by(self.order).values_list("pk", flat=True)
        while not self.has_ended and size >= self.listing.first_look:
            began, inside = time.monotonic(), self._past(self.reached)
            if edge := list(ahead.filter(inside)[size - 1 : size]):
                self.reached = edge[0]
                inside &= Q((self.up_to, self.reached))
            self.has_ended = not edge
            yield passing(rows.filter(inside), ahead.filter(inside))
            now = time.monotonic()
            size = int(size * min(8, (deadline - now) / max(now - began, 1e-6)))

    def _past(self, row: int | None) -> Q:
        return Q() if row is None else Q((self.beyond, row))
