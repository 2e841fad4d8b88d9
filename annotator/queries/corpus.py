from collections import Counter
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Max, OuterRef, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.utils import timezone

from annotator.models import (
    Annotation,
    Change,
    Copy,
    Document,
    Evidence,
    Passage,
    Project,
    Split,
    Tag,
    Tally,
    Verdict,
)
from annotator.queries.copies import heirs, is_shared_by, only_in, passage_ids
from annotator.queries.imports import IMPORTED_LABELS, rows_of
from annotator.queries.paging import Listing, is_few
from annotator.queries.tallies import tally
from annotator.queries.text import holds_all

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
    shared_with: list[str]  # later documents, which keep the passages that they have too
    last_work: int


def access_document(project: Project, document_id: int) -> Document:
    return get_object_or_404(project.documents, pk=document_id)


def documents(project: Project, search: Search, *order: str) -> Listing:
    """A document is found by its name, or by any one of its passages."""
    found = project.documents.order_by(*order).prefetch_related("assignments__user", "tags")
    if search.tag:
        found = found.filter(pk__in=_tagged(project, search.tag))
    if not (search.text or search.is_about_passages):
        return Listing(found)
    inside = Passage.objects.filter(document=OuterRef("pk")).filter(_narrowed(search))
    named = holds_all("name", search.text)
    if search.is_about_passages:
        named &= Q(Exists(inside))
    if search.text:
        named |= Q(Exists(inside.filter(holds_all("text", search.text))))
    if is_few(project.passages.all()):
        return Listing(found.filter(named))
    return Listing(found.filter(named).order_by(order[-1]), project.documents.all(), first_look=1)


def passages(project: Project, search: Search, document: int | None = None) -> Listing:
    found = project.passages.filter(_narrowed(search), holds_all("text", search.text))
    listing = Listing(found.order_by("id").prefetch_related("document"), project.passages.all())
    if document is not None and not is_shared_by([document]):
        own = Passage.objects.filter(document=document)
        listing = replace(listing.filter(Q(document=document)), scope=own)
    elif document is not None:
        listing = _within(listing, [document])
    if search.tag:
        listing = _within(listing, _tagged(project, search.tag))
    if search.state or search.split:
        splits = [search.split] if search.split else Split.values
        states = [search.state] if search.state else Passage.State.values
        listing = listing.led_by(project.passages.filter(split__in=splits, state__in=states))
    if document is None and search == Search(state=search.state, split=search.split):
        count = tally(project, "passages").of(search.state or None, search.split or None)
        return replace(listing, count=count)
    return listing


def _within(listing: Listing, documents: Any) -> Listing:
    inside = listing.filter(Q(document__in=documents) | is_shared_by(documents))
    return replace(inside, leads=[passage_ids(documents), *listing.leads])


def _tagged(project: Project, name: str) -> QuerySet[Tag, Any]:
    return Tag.objects.filter(document__project=project, name=name).values("document")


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


def peoples_work(among: QuerySet[Passage]) -> QuerySet[Change]:
    changes = Change.objects.filter(passage__in=among, user__isnull=False)
    return changes.exclude(action=IMPORTED_LABELS)


def last_work(among: QuerySet[Passage]) -> int:
    return peoples_work(among).aggregate(last=Max("id"))["last"] or 0


def consequences(document: Document) -> Consequences:
    going = only_in(document)
    turns = Annotation.objects.filter(passage__in=going)
    by_person = turns.exclude(labels=None).values_list("annotator__username").annotate(Count("id"))
    claimed = turns.filter(state=Annotation.State.CLAIMED)
    stays = ~Q(document=document) | Q(Exists(Copy.objects.filter(passage=OuterRef("passage"))))
    elsewhere = Evidence.objects.filter(stays, fact=OuterRef("fact"))
    alone = document.evidence.exclude(fact=None).filter(~Exists(elsewhere))
    return Consequences(
        rows=(rows_of(document) if document.is_table else going).count(),
        settled=going.filter(state=Passage.State.SETTLED).count(),
        annotations=dict(sorted(by_person)),
        verdicts=Verdict.objects.filter(passage__in=going).count(),
        facts=alone.values("fact").distinct().count(),
        in_hand=sorted(set(claimed.values_list("annotator__username", flat=True))),
        shared_with=list(heirs(document).values_list("name", flat=True)),
        last_work=last_work(going),
    )


def understaffed(project: Project) -> QuerySet[Document]:
    """Documents that are given to too few people ever to be settled."""
    teams = project.documents.alias(team=Count("assignments"))
    return teams.filter(team__gt=0, team__lt=project.annotators)


def progress_by_document(project: Project, shown: list[Document]) -> dict[int, tuple[int, int]]:
    """Settled and all passages of each; of a table, its rows."""
    keys = [f"{document.pk} {settled}" for document in shown for settled in (0, 1)]
    rows = Tally.objects.filter(project_id=project.pk, name="documents", key__in=keys)
    totals = Counter(dict(rows.values_list("key", "total")))
    texts = {d.pk: (done := totals[f"{d.pk} 1"], done + totals[f"{d.pk} 0"]) for d in shown}
    copies = Copy.objects.filter(document__in=shown).values_list("document")
    settled = Count("id", filter=Q(passage__state=Passage.State.SETTLED))
    for pk, done, total in copies.annotate(done=settled, total=Count("id")):
        texts[pk] = texts[pk][0] + done, texts[pk][1] + total
    return texts | {table.pk: (0, rows_of(table).count()) for table in shown if table.is_table}


def trainable(project: Project) -> QuerySet[Passage]:
    """What models may learn from and propose on. A second copy of an evaluation text is out."""
    # As an exclusion, so that the copy is looked up by its text and not by its split.
    reserved_copy = project.passages.filter(digest=OuterRef("digest")).exclude(split=Split.TRAIN)
    return project.passages.filter(~Exists(reserved_copy), split=Split.TRAIN)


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
