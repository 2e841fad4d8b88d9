"""Imported labels meet a stored passage. They add to people's work, and never replace it."""

from django.contrib.auth.models import User
from django.utils.translation import gettext_noop

from annotator.actions.imports.report import ImportReport
from annotator.actions.labelling import store
from annotator.actions.review.proposals import replace_proposals
from annotator.actions.review.verdicts import record_verdict
from annotator.actions.seats import recount_seats
from annotator.actions.settling import reconcile, settle
from annotator.models import Annotation, Passage, Project
from annotator.queries.adjudication import standing_labels
from annotator.queries.labelling import submitted
from extraction.formats.problems import Problem
from extraction.formats.record import Record
from extraction.types import Labels
from ontology.labels import pack, unpack


def attach(
    project: Project,
    user: User | None,
    passage: Passage,
    part: Record,
    annotator: User | None,
    report: ImportReport,
) -> None:
    if part.split and part.split != passage.split:
        report.moved += _move_to_split(passage, part)
    if part.labels is not None and annotator:
        report.triples += _add_annotation(project, user, passage, part, annotator)
    elif part.labels is not None:
        report.triples += _add_answer(project, user, passage, part)
    if part.rejected:
        _add_rejections(project, user, passage, part)
    if part.predictions:
        unsettled = passage.state in Passage.UNDECIDED
        if unsettled and not passage.is_for_evaluation:
            report.proposals += replace_proposals(project, None, {passage.pk: part.predictions})
        else:
            part.skip(gettext_noop("A labelled or reserved passage takes no scored triples."))


def _move_to_split(passage: Passage, part: Record) -> bool:
    if part.split == "train":
        # Not `skip`: the labels still come in whole.
        kept = gettext_noop("This passage is reserved for scoring, and stays so.")
        part.problems.append(Problem(part.line, kept))
        return False
    passage.split = part.split or passage.split
    passage.save(update_fields=["split"])
    passage.proposals.filter(verdict=None).delete()
    return True


def _add_answer(project: Project, user: User | None, passage: Passage, part: Record) -> int:
    before, rejected = standing_labels(project, passage)
    labels = _added_to(before, passage.complete, part)
    if labels is None:
        return 0
    complete = part.complete and labels == part.labels
    if {t.place for t in rejected} & {t.place for t in labels.triples}:
        part.skip(gettext_noop("A reviewer has rejected one of this passage's triples."))
    elif not complete and passage.state != Passage.State.SETTLED and submitted(passage).exists():
        part.skip(
            gettext_noop("People have labelled this passage. Partial labels cannot settle it.")
        )
    else:
        answer = pack(labels, project.catalogue)
        settle(project, passage, answer, Passage.Origin.IMPORT, user, complete=complete)
        return len(labels.triples - before.triples)
    return 0


def _add_annotation(
    project: Project, user: User | None, passage: Passage, part: Record, annotator: User
) -> int:
    annotation = passage.annotations.filter(annotator=annotator).first() or Annotation(
        project=project, annotator=annotator
    )
    catalogue, begun = project.catalogue, annotation.labels is not None
    before = unpack(annotation.labels, catalogue)
    labels = _added_to(before, begun and annotation.complete, part)
    if labels is None:
        return 0
    annotation.passage, annotation.state = passage, Annotation.State.SUBMITTED
    if not begun or annotation.first_labels == annotation.labels:
        annotation.first_labels = annotation.claimed_at = None  # more of one first submission
    complete = part.complete and labels == part.labels
    store(project, user, annotation, pack(labels, catalogue), complete=complete)
    if passage.answer_origin in ("", Passage.Origin.AGREEMENT):  # else it is only history
        reconcile(project, passage, changed=annotation)
    recount_seats(project, Passage.objects.filter(pk=passage.pk))
    return len(labels.triples - before.triples)


def _added_to(stored: Labels, stored_is_complete: bool, part: Record) -> Labels | None:
    """The stored labels with the imported ones, or None if they are to stay as they are."""
    imported = part.labels or Labels()
    both = Labels(stored.mentions | imported.mentions, stored.triples | imported.triples)
    if not stored_is_complete:
        return both if both != stored or (part.complete and both == imported) else None
    if both != stored or (part.complete and imported.triples != stored.triples):
        part.skip(gettext_noop("This text already has different labels, which were kept."))
    return None


def _add_rejections(project: Project, user: User | None, passage: Passage, part: Record) -> None:
    judged = {v.triple(project.catalogue).place: v.accepted for v in passage.verdicts.all()}
    judged.update((triple.place, True) for triple in passage.answer_labels(project).triples)
    for triple in sorted(part.rejected):
        if triple.place not in judged:
            judged[triple.place] = record_verdict(project, user, passage, triple, False).accepted
        elif judged[triple.place]:
            part.skip(gettext_noop("A rejected triple has been approved here, and was kept."))
