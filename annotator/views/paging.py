"""A short list has numbered pages. A long one is read from the row that the address names."""

from collections.abc import Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from annotator.queries.paging import Listing, Rows
from annotator.queries.stretches import END, Place


class Numbered(Page[Any]):
    @property
    def count(self) -> int:  # type: ignore[override]
        return self.paginator.count


def numbered(
    request: HttpRequest, rows: Rows | Sequence[Any], size: int, count: int | None = None
) -> Numbered:
    pages = Paginator(rows, size)
    if count is not None:
        pages.__dict__["count"] = count  # which it would ask the database for again
    is_last = request.GET.get("before") == END
    found = pages.get_page(pages.num_pages if is_last else request.GET.get("page"))
    return Numbered(found.object_list, found.number, pages)


def place_in(request: HttpRequest, listing: Listing) -> Place:
    after, before, page = (
        next(iter(numbers(request.GET.getlist(name))), None) for name in ("after", "before", "page")
    )
    return Place(
        after,
        END if request.GET.get("before") == END else before,
        None if listing.is_by_id else page,
        numbers(request.GET.getlist("found")),
        "from_an_end" in request.GET,
    )


def numbers(values: Sequence[str]) -> list[int]:
    return list(
        dict.fromkeys(int(v) for v in values if v.isascii() and v.isdigit() and len(v) < 18)
    )
