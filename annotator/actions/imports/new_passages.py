"""Most imports are of new text, or label text that nobody has touched. Both go in bulk."""

from typing import Any

from django.contrib.auth.models import User
from django.db import connection
from django.db.models import Model
from django.utils import timezone

from annotator.actions.graph.evidence import add_first_evidence
from annotator.actions.imports import snapshots
from annotator.actions.imports.cutting import Source
from annotator.actions.imports.report import Outcome
from annotator.actions.imports.splits import Splitter
from annotator.models import Annotation, Passage, Split
from annotator.models.bulk import execute_each, insert
from annotator.models.corpus import digest_of
from extraction.formats.record import Record
from extraction.types import Labels
from ontology.labels import MAX_ITEMS, packed_json

Columns = dict[str, Any]

_PLACES_A_DOCUMENT = 2**32
_ROWS_A_STATEMENT = 500
_DECIDED = (
    "state",
    "answer",
    "complete",
    "edition",
    "answer_origin",
    "settled_by_id",
    "free_seats",
    "last_seated",
)
_UPDATE = f"""
    UPDATE annotator_passage SET revision = revision + 1, {" = %s, ".join(_DECIDED)} = %s
    WHERE id = %s
"""


class NewPassage:
    """One with no work on it, stored or not. It takes labels as long as they need no judgement."""

    __slots__ = ("answer", "closed", "columns", "document_id", "line", "opinions", "pk", "text")

    def __init__(self, columns: Columns, pk: int = 0) -> None:
        self.columns, self.text, self.pk = columns, columns["text"], pk
        self.document_id, self.line = columns["document_id"], columns["line"]
        self.answer: tuple[Labels, bool] | None = None  # with whether it is complete
        self.opinions: dict[User, tuple[Labels, bool]] = {}
        self.closed = False

    def take(self, part: Record, author: User | None) -> int | None:
        """Returns how many triples are new, or None if the part has to be attached later."""
        earlier = self.opinions.get(author) if author else self.answer
        self.closed = bool(
            self.closed
            or part.rejected
            or part.predictions
            or part.split not in (None, self.columns["split"])
            or (part.labels and earlier and (earlier[1] or part.complete))
            or (part.labels and not author and self.opinions)
        )
        if self.closed or part.labels is None:
            return None if self.closed else 0
        labels, before = part.labels, earlier[0] if earlier else Labels()
        if earlier:
            labels = Labels(labels.mentions | before.mentions, labels.triples | before.triples)
            if max(map(len, labels)) > MAX_ITEMS:
                self.closed = True
                return None
        if author:
            self.opinions[author] = labels, part.complete
        else:
            self.answer = labels, part.complete
        return len(labels.triples) - len(before.triples)


class NewPassages:
    """Runs inside `writing`."""

    def __init__(self, outcome: Outcome, splitter: Splitter) -> None:
        self._outcome, self._splitter = outcome, splitter
        self._project, self._user = outcome.project, outcome.file.part_of.user
        self._waiting: list[NewPassage] = []
        self._blank: Columns = {}
        self._packed: dict[Labels, str] = {}  # annotations that agree are packed once

    def cut(self, source: Source) -> list[NewPassage]:
        record, counts, document = source.record, self._outcome.counts, self._outcome.document
        self._blank = self._blank or _columns_of(
            Passage(project=self._project, document=document, free_seats=self._project.annotators)
        )
        found = []
        for start, end in source.spans:
            text = record.text[start:end]
            digest = digest_of(text) if len(source.spans) > 1 else source.digest
            split = self._splitter.split_of(record, source.digest, digest)
            place = (
                counts.passages if split == Split.TRAIN else digest % self._splitter.mixed_within
            )
            _, line, page = record.place_of(start) if record.places else (0, record.line, 0)
            columns = self._blank | {
                "text": text,
                "digest": digest,
                "source_digest": source.digest,
                "offset": start,
                "record_id": record.id,
                "line": line,
                "page": page,
                "heading": record.heading,
                "split": str(split),
                "deferred": not document.goes_first,
                "rank": document.pk * _PLACES_A_DOCUMENT + place,
            }
            found.append(NewPassage(columns))
            counts.passages += 1
        self._waiting += found
        return found

    def untouched(self, pk: int, text: str, split: str, document: int, line: int) -> NewPassage:
        columns = {"text": text, "split": split, "document_id": document, "line": line}
        columns |= {"state": Passage.State.OPEN.value, "answer": None, "complete": False}
        columns |= {"answer_origin": "", "settled_by_id": None, "last_seated": 0, "edition": 0}
        self._waiting.append(NewPassage(columns | {"free_seats": self._project.annotators}, pk))
        return self._waiting[-1]

    def store(self) -> None:
        waiting, self._waiting = self._waiting, []
        changed = [new for new in waiting if new.pk and (new.answer or new.opinions)]
        snapshots.keep_untouched(self._outcome.file.part_of, {n.pk: n.columns for n in changed})
        for new in waiting:
            if new.answer or new.opinions:
                self._decide(new)
        execute_each(_UPDATE, [[*map(new.columns.get, _DECIDED), new.pk] for new in changed])
        unsaved = [new for new in waiting if not new.pk]
        for first in range(0, len(unsaved), _ROWS_A_STATEMENT):
            some = unsaved[first : first + _ROWS_A_STATEMENT]
            ids = sorted(insert(Passage, (new.columns for new in some)))  # in the rows' order
            for new, pk in zip(some, ids, strict=True):
                new.pk = pk
        self._store_annotations([new for new in waiting if new.opinions])
        answered = [(new, new.answer[0].triples) for new in waiting if new.answer]
        if found := [(new, triple) for new, triples in answered for triple in sorted(triples)]:
            add_first_evidence(self._project, found)
        self._packed.clear()

    def _decide(self, new: NewPassage) -> None:
        """What `reconcile` would, with every annotation there at once."""
        columns, needed, opinions = new.columns, self._project.annotators, new.opinions
        origin, settler = Passage.Origin.IMPORT, self._user
        if opinions:
            columns["free_seats"] = max(needed - len(opinions), 0)
            columns["last_seated"] = list(opinions)[-1].pk
        if new.answer is None and len(opinions) >= needed:
            labels, *others = {labels for labels, _ in opinions.values()}
            columns["state"] = Passage.State.DISPUTED.value
            if not others:
                new.answer = labels, all(complete for _, complete in opinions.values())
                origin, settler = Passage.Origin.AGREEMENT, None
        if new.answer:
            columns["state"], columns["answer_origin"] = Passage.State.SETTLED.value, origin.value
            columns["answer"], columns["complete"] = self._json(new.answer[0]), new.answer[1]
            columns["edition"] = self._project.catalogue.edition
            columns["settled_by_id"] = settler.pk if settler else None

    def _store_annotations(self, labelled: list[NewPassage]) -> None:
        submitted = {"state": Annotation.State.SUBMITTED.value, "submitted_at": timezone.now()}
        submitted["edition"] = self._project.catalogue.edition
        blank = _columns_of(Annotation(project=self._project, revision=1, **submitted))
        rows = (
            blank
            | dict.fromkeys(("labels", "first_labels"), self._json(labels))
            | {"passage_id": new.pk, "annotator_id": author.pk, "complete": complete}
            for new in labelled
            for author, (labels, complete) in new.opinions.items()
        )
        insert(Annotation, rows)

    def _json(self, labels: Labels) -> str:
        if labels not in self._packed:
            self._packed[labels] = packed_json(labels, self._project.catalogue)
        return self._packed[labels]


def _columns_of(row: Model) -> Columns:
    return {
        str(field.column): field.get_db_prep_save(getattr(row, field.attname), connection)
        for field in row._meta.concrete_fields
        if not field.primary_key
    }
