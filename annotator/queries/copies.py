"""Text is stored once, with the first document that has it. Later ones have copies."""

from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.models import Copy, Document, Passage


def shared_by(documents: Any, passage: str = "pk") -> Q:
    """To be joined with `|`. It is empty if they have no copies, which keeps most queries plain.

    `passage` leads from the model being filtered to its passage.
    """
    copies = Copy.objects.filter(document__in=documents).values("passage")
    return Q((f"{passage}__in", copies)) if copies.exists() else Q()


def is_shared_by(documents: Any, passage: str = "pk") -> Q:
    """As `shared_by`, for rows that something else has found: it looks each one up."""
    copies = Copy.objects.filter(document__in=documents)
    return Q(Exists(copies.filter(passage=OuterRef(passage)))) if copies.exists() else Q()


def passage_ids(documents: Any) -> QuerySet[Any, int]:
    """Their own and those that they share, straight from two indexes."""
    own = Passage.objects.filter(document__in=documents).values_list("pk", flat=True)
    return own.union(Copy.objects.filter(document__in=documents).values_list("passage"), all=True)


def only_in(document: Document) -> QuerySet[Passage]:
    """The passages that would go with it."""
    return document.passages.filter(~Exists(Copy.objects.filter(passage=OuterRef("pk"))))


def heirs(document: Document) -> QuerySet[Document]:
    """Those that would keep some of its passages."""
    copies = Copy.objects.filter(passage__document=document)
    return Document.objects.filter(pk__in=copies.values("document")).order_by("id")
