from collections.abc import Iterator, Sequence
from typing import TypeVar

from django.db.models import Model, QuerySet

from annotator.models.bulk import chunks

Row = TypeVar("Row", bound=Model)

SPANS = ("head_start", "head_end", "tail_start", "tail_end")


def in_batches(model: type[Row], ids: Sequence[int]) -> Iterator[QuerySet[Row]]:
    for some in chunks(ids):
        yield model._default_manager.filter(pk__in=some).order_by("pk")
