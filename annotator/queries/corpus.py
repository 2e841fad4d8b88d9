from dataclasses import dataclass
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.models import (
    Annotation,
    Change,
    Document,
    Evidence,
    Passage,
    Project,
    Split,
    Tag,
    Verdict,
)
from annotator.queries.imports import IMPORTED_LABELS, rows_of, sharers

EVALUATION = (Split.VALIDATION, Split.TEST)


@dataclass(frozen=True)
class Search:
    """Each part that is given narrows it. Types and relations go by name."""

    text: str = ""  # words, all of which must occur
    state: str = ""
    split: str = ""
    type: str = ""
    relation: str = ""
    tag: str = ""

    @property
    def is_about_passages(self) -> bool:
        return bool(self.state or self.split or self.type or self.relation)


class Consequences(NamedTuple):
    """What goes with a document."""

    rows: int  # its passages, or a table's rows
    settled: int
    annotations: dict[str, int]  # by person
    verdicts: int
    facts: int  # that nothing else supports
    in_hand: list[str]  # who has one of its passages open
    shared_with: list[str]  # later files whose text is stored in it, and goes too
    last_work: int


def access_document(project: Project, document_id: int) -> Document:
    return get_object_or_404(project.documents, pk=document_id)


def documents(project: Project, search: Search | None = None) -> QuerySet[Document]:
    """A document is found by its name, or by any one of its passages."""
    found, search = project.documents.all(), search or Search()
    if search.tag:
        found = found.filter(tags__name=search.tag)
    inside = Passage.objects.filter(_narrowed(search), document=OuterRef("pk"))
    if search.text:
        named = Q(*(Q(name__icontains=word) for word in search.text.split()))
        if search.is_about_passages:
            named &= Q(Exists(inside))
        found = found.filter(named | Q(Exists(inside.filter(_holding(search.text)))))
    elif search.is_about_passages:
        found = found.filter(Exists(inside))
    return found.order_by("-goes_first", "-id").prefetch_related("assignments__user", "tags")


def passages(project: Project, search: Search) -> QuerySet[Passage]:
    found = project.passages.filter(_narrowed(search), _holding(search.text))
    if search.tag:
        found = found.filter(document__in=Tag.objects.filter(name=search.tag).values("document"))
    return found.order_by("id")


def _holding(words: str) -> Q:
    return Q(*(Q(text__icontains=word) for word in words.split()))


def _narrowed(search: Search) -> Q:
    chosen = {name: value for name in ("state", "split") if (value := getattr(search, name))}
    if not (search.type or search.relation):
        return Q(**chosen)
    triples = Evidence.objects.filter(passage=OuterRef("pk"))
    if search.type:
        triples = triples.filter(Q(head__type__name=search.type) | Q(tail__type__name=search.type))
    if search.relation:
        triples = triples.filter(relation__name=search.relation)
    # Any other passage may yet be labelled by whoever is looking.
    return Q(**chosen) & Q(Exists(triples), state=Passage.State.SETTLED)


def tags(project: Project) -> list[str]:
    names = Tag.objects.filter(document__project=project).values_list("name", flat=True)
    return list(names.order_by("name").distinct())


def peoples_work(among: QuerySet[Passage]) -> QuerySet[Change]:
    changes = Change.objects.filter(passage__in=among, user__isnull=False)
    return changes.exclude(action=IMPORTED_LABELS)


def last_work(among: QuerySet[Passage]) -> int:
    return peoples_work(among).aggregate(last=Max("id"))["last"] or 0


def consequences(document: Document) -> Consequences:
    turns = Annotation.objects.filter(passage__document=document)
    by_person = turns.exclude(labels=None).values_list("annotator__username").annotate(Count("id"))
    claimed = turns.filter(state=Annotation.State.CLAIMED)
    elsewhere = Evidence.objects.filter(fact=OuterRef("fact")).exclude(document=document)
    alone = document.evidence.exclude(fact=None).filter(~Exists(elsewhere))
    return Consequences(
        rows=rows_of(document).count(),
        settled=document.passages.filter(state=Passage.State.SETTLED).count(),
        annotations=dict(sorted(by_person)),
        verdicts=Verdict.objects.filter(passage__document=document).count(),
        facts=alone.values("fact").distinct().count(),
        in_hand=sorted(set(claimed.values_list("annotator__username", flat=True))),
        shared_with=list(dict.fromkeys(sharers([document]).values_list("name", flat=True))),
        last_work=last_work(document.passages.all()),
    )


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
    return texts | {table.pk: (0, rows_of(table).count()) for table in shown if table.is_table}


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
