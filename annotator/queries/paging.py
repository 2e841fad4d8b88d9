"""A list, with what is known of how to find its rows quickly."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.lookups import IsNull

FEW = 2000  # rows that can be read, sorted and counted whole

Rows = QuerySet[Any, Any]


def count_up_to(most: int, rows: Rows) -> int | None:
    """None if there are more."""
    count = rows.order_by().values("pk")[: most + 1].count()
    return count if count <= most else None


def is_few(rows: Rows) -> bool:
    return count_up_to(FEW, rows) is not None


def passing(rows: Rows, among: Rows) -> Rows:
    """Those of `among` that are also rows. Left to itself, a database may start from `rows`."""
    same = rows.filter(pk=OuterRef("pk"))
    if rows.query.count_active_tables() > 1:  # PostgreSQL would join whole tables for EXISTS
        return among.filter(IsNull(Subquery(same.order_by().values("pk")), False))
    return among.filter(Exists(same))


@dataclass(frozen=True)
class Listing:
    rows: Rows
    # Holds all the rows, and an index gives it by id. With it, a filter may be slow or pass few,
    # but must not join a row to many.
    scope: Rows | None = None
    leads: Sequence[Rows] = ()  # ids that an index finds, each set holding all the rows
    count: int | None = None  # if it is kept somewhere
    is_long: bool = False  # likely to be, and slow to count
    first_look: int = FEW  # as many of the scope as can be filtered at once

    def filter(self, condition: Q) -> "Listing":
        return replace(self, rows=self.rows.filter(condition), count=None)

    def led_by(self, rows: Rows) -> "Listing":
        return replace(self, leads=[rows.values_list("pk", flat=True), *self.leads])

    def if_short(self) -> "Listing | None":
        """With no scope and a count, if all its rows are quick to find."""
        if self.is_long or (self.count is not None and self.count > FEW):
            return None
        for lead in self.leads:
            if len(ids := list(lead.order_by()[: FEW + 1])) <= FEW:
                ids = self.passing(ids)
                return Listing(self.picked(ids), count=len(ids))
        if self.count is not None:
            return Listing(self.rows, count=self.count)
        if self.scope is not None and count_up_to(self.first_look, self.scope) is None:
            return None
        count = count_up_to(FEW, self.rows)
        return None if count is None else Listing(self.rows, count=count)

    def passing(self, ids: Sequence[int]) -> list[int]:
        among = self.rows.model._base_manager.filter(pk__in=ids)
        return list(passing(self.rows, among).values_list("pk", flat=True))

    def picked(self, ids: Sequence[int]) -> Rows:
        rows = self.rows.all()
        if self.scope is not None:
            rows.query.clear_where()  # these have passed it, and it may lead to the wrong index
        return rows.filter(pk__in=ids)

    @property
    def is_by_id(self) -> bool:
        return list(self.rows.query.order_by) in (["id"], ["pk"], ["-id"], ["-pk"])

    @property
    def is_descending(self) -> bool:
        return str(self.rows.query.order_by[0]).startswith("-")
