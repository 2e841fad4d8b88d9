from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from annotator.models import Evidence, Proposal, Verdict
from annotator.models.bulk import chunks
from ontology.migration import Migration

Row = TypeVar("Row", bound=Model)

SPANS = ("head_start", "head_end", "tail_start", "tail_end")


def in_batches(model: type[Row], ids: Sequence[int]) -> Iterator[QuerySet[Row]]:
    for some in chunks(ids):
        yield model._default_manager.filter(pk__in=some).order_by("pk")


def runs_backwards(row: Verdict | Proposal | Evidence, migration: Migration) -> bool:
    """A symmetric relation runs from the earlier mention to the later one."""
    later_first = (row.tail_start, row.tail_end) < (row.head_start, row.head_end)
    return later_first and row.relation_id in migration.symmetric


def turn(row: Model, *parts: str) -> None:
    """Swaps `head_<part>` and `tail_<part>`."""
    for part in parts:
        head, tail = getattr(row, f"head_{part}"), getattr(row, f"tail_{part}")
        setattr(row, f"head_{part}", tail)
        setattr(row, f"tail_{part}", head)
