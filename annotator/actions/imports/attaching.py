"""Imported labels meet a stored passage. They add to people's work, and never replace it."""

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext_noop

from annotator.actions.base import log
from annotator.actions.imports import snapshots
from annotator.actions.imports.report import Outcome
from annotator.actions.review.proposals import replace_proposals
from annotator.actions.seats import recount_seats
from annotator.actions.settling import move, reconcile, settle
from annotator.models import Annotation, Passage, Verdict
from annotator.queries.adjudication import standing_labels
from annotator.queries.imports import IMPORTED_LABELS
from annotator.queries.labelling import submitted
from extraction.formats.record import Record
from extraction.types import Labels, Prediction
from ontology import editions
from ontology.labels import MAX_ITEMS, pack, unpack

_DIFFERENT = gettext_noop("This text already has different labels, which were kept.")


class Attaching:
    """Runs inside `writing`."""

    def __init__(self, outcome: Outcome) -> None:
        self._project, self._counts = outcome.project, outcome.counts
        self._import, self._user = outcome.file.part_of, outcome.file.part_of.user

    def attach(self, passage: Passage, part: Record, annotator: User | None) -> None:
        if part.split and part.split != passage.split:
            self._move_to_split(passage, part)
        if part.labels is not None and annotator:
            self._add_annotation(passage, part, annotator)
        elif part.labels is not None:
            self._add_answer(passage, part)
        if part.rejected:
            self._add_rejections(passage, part)
        if part.predictions:
            self._add_proposals(passage, part)

    def _move_to_split(self, passage: Passage, part: Record) -> None:
        if part.split == "train":
            part.report(
                "other", gettext_noop("This passage is reserved for scoring, and stays so.")
            )
            return
        snapshots.keep(self._import, [passage])
        passage.split = part.split or passage.split
        passage.save(update_fields=["split"])
        passage.proposals.filter(verdict=None).delete()
        self._counts.moved += 1

    def _add_answer(self, passage: Passage, part: Record) -> None:
        project = self._project
        before, rejected = standing_labels(project, passage)
        labels = self._added_to(before, passage.complete, part)
        if labels is None:
            return
        complete = part.complete and labels == part.labels
        if {t.place for t in rejected} & {t.place for t in labels.triples}:
            reason = gettext_noop("A reviewer has rejected one of this passage's triples.")
            _refuse(part, before, reason)
        elif (
            not complete and passage.state != Passage.State.SETTLED and submitted(passage).exists()
        ):
            reason = gettext_noop(
                "People have labelled this passage. Partial labels cannot settle it."
            )
            _refuse(part, before, reason)
        else:
            snapshots.keep(self._import, [passage])
            answer = pack(labels, project.catalogue)
            settle(
                project,
                passage,
                answer,
                Passage.Origin.IMPORT,
                self._user,
                complete=complete,
                edition=self._edition(part),
            )
            self._counts.triples += len(labels.triples - before.triples)

    def _add_annotation(self, passage: Passage, part: Record, annotator: User) -> None:
        project = self._project
        annotation = passage.annotations.filter(annotator=annotator).first() or Annotation(
            project=project, annotator=annotator
        )
        begun, before = annotation.labels is not None, unpack(annotation.labels, project.catalogue)
        labels = self._added_to(before, begun and annotation.complete, part)
        if labels is None:
            return
        snapshots.keep(self._import, [passage])
        packed = pack(labels, project.catalogue)
        if not begun or annotation.first_labels == annotation.labels:  # more of one submission
            annotation.first_labels, annotation.claimed_at = packed, None
            annotation.submitted_at = timezone.now()
        annotation.passage, annotation.state = passage, Annotation.State.SUBMITTED
        annotation.labels, annotation.complete = packed, part.complete and labels == part.labels
        annotation.edition = self._edition(part)
        annotation.revision += 1
        annotation.save()
        log(project, self._user, IMPORTED_LABELS, passage, annotation=annotation.pk, labels=packed)
        if passage.answer_origin in ("", Passage.Origin.AGREEMENT):  # else it is only history
            reconcile(project, passage, changed=annotation)
        recount_seats(project, Passage.objects.filter(pk=passage.pk))
        self._counts.triples += len(labels.triples - before.triples)

    def _edition(self, part: Record) -> int:
        return editions.without(self._project.ontology_id, self._project.catalogue, part.unsought)

    def _added_to(self, stored: Labels, stored_is_complete: bool, part: Record) -> Labels | None:
        """The stored labels with the imported ones, or None if they are to stay as they are."""
        imported = part.labels or Labels()
        self._counts.known_triples += len(imported.triples & stored.triples)
        both = Labels(stored.mentions | imported.mentions, stored.triples | imported.triples)
        if stored_is_complete:
            if both != stored or (part.complete and imported.triples != stored.triples):
                _refuse(part, stored, _DIFFERENT)
        elif max(map(len, both)) > MAX_ITEMS:
            too_many = gettext_noop("A passage holds at most %(most)s mentions and triples.")
            _refuse(part, stored, too_many, most=MAX_ITEMS)
        elif both != stored or (part.complete and both == imported):
            return both
        return None

    def _add_rejections(self, passage: Passage, part: Record) -> None:
        project, catalogue = self._project, self._project.catalogue
        judged = {v.triple(catalogue).place: v.accepted for v in passage.verdicts.all()}
        judged.update((triple.place, True) for triple in passage.answer_labels(project).triples)
        for triple in sorted(part.rejected):
            if judged.get(triple.place):
                kept = gettext_noop("A rejected triple has been approved here, and was kept.")
                part.report("other", kept, part.spelled(triple))
            elif triple.place not in judged:
                snapshots.keep(self._import, [passage])
                judged[triple.place], columns = False, Verdict.columns(triple, catalogue)
                verdict = project.verdicts.create(
                    passage=passage, accepted=False, reviewer=self._user, **columns
                )
                verdict.link_proposals()
                if passage.state == Passage.State.OPEN:
                    move(passage, Passage.State.IN_REVIEW)

    def _add_proposals(self, passage: Passage, part: Record) -> None:
        if passage.state not in Passage.UNDECIDED or passage.is_for_evaluation:
            reason = gettext_noop("A labelled or reserved passage takes no scored triples.")
            for triple, _ in part.predictions:
                part.skip_triple(triple, reason)
            return
        catalogue = self._project.catalogue
        waiting = passage.proposals.filter(version=None, verdict=None)
        earlier = {row.triple(catalogue): row.score for row in waiting}
        scores = earlier | dict(part.predictions)
        added = 0
        if scores != earlier:
            snapshots.keep(self._import, [passage])
            found = {passage.pk: [Prediction(*item) for item in scores.items()]}
            added = replace_proposals(self._project, None, found) - len(earlier)
        self._counts.proposals += added
        self._counts.known_triples += len(part.predictions) - added


def _refuse(part: Record, stored: Labels, reason: str, **values: object) -> None:
    """Lists each label that is not there, or else that the file has fewer."""
    imported = part.labels or Labels()
    triples = imported.triples - stored.triples
    mentions = imported.mentions - stored.mentions - Labels.of(triples).mentions
    for triple in sorted(triples):
        part.skip_triple(triple, reason, **values)
    for mention in sorted(mentions):
        part.skip_mention(mention, reason, **values)
    if not (triples or mentions):
        part.report("other", reason, **values)
