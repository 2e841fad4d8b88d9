"""Most imports are of new text, or of labels that need no judgement. Both go in bulk."""

from collections.abc import Mapping
from typing import Any

from django.utils import timezone

from annotator.actions.graph.evidence import add_first_evidence
from annotator.actions.imports import snapshots
from annotator.actions.imports.cutting import Source
from annotator.actions.imports.known import Known, Opinion
from annotator.actions.imports.report import Outcome
from annotator.actions.imports.splits import Splitter
from annotator.models import Annotation, Passage
from annotator.models.bulk import execute_each, insert, values_of
from annotator.models.corpus import digest_of
from extraction.formats.record import Record
from extraction.types import Labels
from ontology.labels import MAX_ITEMS, packed_json

Columns = dict[str, Any]

_RUN = 10  # passages of one document, before the queue goes on to the import's next
_UNDECIDED: Columns = {
    "state": Passage.State.OPEN.value,
    "answer": None,
    "complete": False,
    "edition": 0,
    "answer_origin": "",
    "settled_by_id": None,
    "free_seats": 0,
    "last_seated": 0,
}
_UPDATE = f"""
    UPDATE annotator_passage SET revision = revision + 1, {" = %s, ".join(_UNDECIDED)} = %s
    WHERE id = %s
"""


class Draft:
    """An open passage, stored or not, and what one batch adds to it."""

    __slots__ = (
        *("answer", "closed", "columns", "document_id", "earlier", "line", "opinions", "pk"),
        "text",
    )

    def __init__(self, columns: Columns, stored: Known | None = None) -> None:
        self.columns, self.text, self.pk = columns, columns["text"], stored.pk if stored else 0
        self.document_id, self.line = columns["document_id"], columns["line"]
        self.earlier: Mapping[int, Opinion] = stored.opinions if stored else {}
        self.answer: Opinion | None = None
        self.opinions: dict[int, Opinion] = {}
        self.closed = False

    def take(self, part: Record, author: int | None, edition: int) -> int | None:
        """Returns how many triples are new, or None if the part has to be attached later."""
        own = self.opinions.get(author) if author else self.answer
        meets_other_work = author in self.earlier if author else self.opinions or self.earlier
        self.closed = bool(
            self.closed
            or part.rejected
            or part.predictions
            or part.split not in (None, self.columns["split"])
            or (part.labels and (meets_other_work or (own and (own.complete or part.complete))))
        )
        if self.closed or part.labels is None:
            return None if self.closed else 0
        labels, before = part.labels, own.labels if own else Labels()
        if own:
            labels = Labels(labels.mentions | before.mentions, labels.triples | before.triples)
            if max(map(len, labels)) > MAX_ITEMS:
                self.closed = True
                return None
        if author:
            self.opinions[author] = Opinion(labels, part.complete, edition)
        else:
            self.answer = Opinion(labels, part.complete, edition)
        return len(labels.triples) - len(before.triples)


class Drafts:
    """Those of one batch. Runs inside `writing`."""

    def __init__(self, outcome: Outcome, splitter: Splitter) -> None:
        self._outcome, self._splitter = outcome, splitter
        self._project, self._user = outcome.project, outcome.file.part_of.user
        self._catalogue = self._project.catalogue
        self._new: list[Draft] = []
        self._stored: dict[int, Draft] = {}
        self._blank: Columns = {}
        self._packed: dict[Labels, str] = {}  # annotations that agree are packed once

    def cut(self, source: Source) -> list[Draft]:
        record, counts, document = source.record, self._outcome.counts, self._outcome.document
        self._blank = self._blank or values_of(
            Passage(project=self._project, document=document, free_seats=self._project.annotators)
        )
        found = []
        for start, end in source.spans:
            text = record.text[start:end]
            digest = digest_of(text) if len(source.spans) > 1 else source.digest
            split = self._splitter.split_of(record, source.digest, digest)
            place = counts.passages if split == "train" else digest % self._splitter.mixed_within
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
                "rank": _rank(self._outcome.file.part_of_id, document.pk, place),
            }
            found.append(Draft(columns))
            counts.passages += 1
        self._new += found
        return found

    def of(self, known: Known) -> Draft:
        if known.pk not in self._stored:
            columns = _UNDECIDED | {"free_seats": self._project.annotators, "split": known.split}
            columns |= {"text": known.text, "document_id": known.document_id, "line": known.line}
            self._stored[known.pk] = Draft(columns, known)
        return self._stored[known.pk]

    def store(self) -> None:
        new = self._new
        changed = [draft for draft in self._stored.values() if draft.answer or draft.opinions]
        labelled = changed + [draft for draft in new if draft.answer or draft.opinions]
        snapshots.keep(self._outcome.file.part_of, changed)
        for draft in labelled:
            self._decide(draft)
        execute_each(_UPDATE, [[*map(d.columns.get, _UNDECIDED), d.pk] for d in changed])
        for draft, pk in zip(new, insert(Passage, (draft.columns for draft in new)), strict=True):
            draft.pk = pk
        self._store_annotations([draft for draft in labelled if draft.opinions])
        answers = [(draft, draft.answer.labels.triples) for draft in labelled if draft.answer]
        if found := [(draft, triple) for draft, triples in answers for triple in sorted(triples)]:
            add_first_evidence(self._project, found)
        self._new, self._stored, self._packed = [], {}, {}

    def _decide(self, draft: Draft) -> None:
        """What `reconcile` would, with every annotation there at once."""
        columns, needed = draft.columns, self._project.annotators
        opinions = [*draft.earlier.values(), *draft.opinions.values()]
        origin, settler = Passage.Origin.IMPORT, self._user
        if draft.opinions:
            columns["free_seats"] = max(needed - len(opinions), 0)
            columns["last_seated"] = list(draft.opinions)[-1]
        if draft.answer is None and len(opinions) >= needed:
            labels, completes, editions = zip(*opinions, strict=True)
            columns["state"] = Passage.State.DISPUTED.value
            if len(set(labels)) == 1:
                draft.answer = Opinion(labels[0], all(completes), min(editions))
                origin, settler = Passage.Origin.AGREEMENT, None
        if answer := draft.answer:
            columns["state"], columns["answer_origin"] = Passage.State.SETTLED.value, origin.value
            columns["answer"], columns["complete"] = self._json(answer.labels), answer.complete
            columns["edition"] = answer.edition
            columns["settled_by_id"] = settler.pk if settler else None

    def _store_annotations(self, drafts: list[Draft]) -> None:
        submitted = {"state": Annotation.State.SUBMITTED.value, "submitted_at": timezone.now()}
        blank = values_of(Annotation(project=self._project, revision=1, **submitted))
        rows = (
            blank
            | dict.fromkeys(("labels", "first_labels"), self._json(labels))
            | {"passage_id": d.pk, "annotator_id": author, "complete": complete, "edition": edition}
            for d in drafts
            for author, (labels, complete, edition) in d.opinions.items()
        )
        insert(Annotation, rows)

    def _json(self, labels: Labels) -> str:
        if labels not in self._packed:
            self._packed[labels] = packed_json(labels, self._catalogue)
        return self._packed[labels]


def _rank(imported: int, document: int, place: int) -> int:
    """Earlier imports first, going round their documents, so that a model soon sees them all."""
    turn, within = divmod(place, _RUN)
    return ((imported * 2**22 + turn) * 2**14 + document % 2**14) * _RUN + within
