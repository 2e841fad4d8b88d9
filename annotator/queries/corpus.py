from django.contrib.auth.models import User
from django.db.models import Count, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.models import Document, Passage, Project, Split

EVALUATION = (Split.VALIDATION, Split.TEST)


def access_document(project: Project, document_id: int, is_table: bool = False) -> Document:
    return get_object_or_404(project.documents, pk=document_id, is_table=is_table)


def documents(project: Project) -> QuerySet[Document]:
    return project.documents.order_by("-goes_first", "-id").prefetch_related("assignments__user")


def understaffed(project: Project) -> QuerySet[Document]:
    """Documents that are given to too few people ever to be settled."""
    teams = project.documents.alias(team=Count("assignments"))
    return teams.filter(team__gt=0, team__lt=project.annotators)


def progress_by_document(shown: list[Document]) -> dict[int, tuple[int, int]]:
    """Settled and all passages of each; of a table, its rows."""
    rows = Passage.objects.filter(document__in=shown).values_list("document")
    settled = Count("id", filter=Q(state=Passage.State.SETTLED))
    texts = {
        pk: (done, total) for pk, done, total in rows.annotate(done=settled, total=Count("id"))
    }
    return texts | {table.pk: (0, table.evidence.count()) for table in shown if table.is_table}


def trainable(project: Project) -> QuerySet[Passage]:
    """What models may learn from and propose on. A second copy of an evaluation text is out."""
    reserved = project.passages.filter(split__in=EVALUATION).values("digest")
    return project.passages.filter(split=Split.TRAIN).exclude(digest__in=reserved)


def not_held_by_others(user: User, path: str = "") -> Q:
    """`path` leads from the model being filtered to its passage."""
    return (
        Q((f"{path}held_by", None))
        | Q((f"{path}held_by", user))
        | Q((f"{path}held_until__lt", timezone.now()))
    )


def neighbours(passage: Passage) -> tuple[str, str]:
    """The text just before and just after the passage in its source."""
    if passage.digest == passage.source_digest:
        return "", ""
    source = Passage.objects.filter(project=passage.project_id, source_digest=passage.source_digest)
    texts = source.values_list("text", flat=True)
    before = texts.filter(offset__lt=passage.offset).order_by("-offset").first()
    after = texts.filter(offset=passage.offset + len(passage.text)).first()
    return before or "", after or ""
