from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.seats import live_claims, recount_seats, renew, take_seat
from annotator.actions.settling import reconcile
from annotator.models import Annotation, Flag, Passage, Project
from annotator.models.sql import update
from annotator.queries.labelling import access_annotation
from annotator.queries.queue import next_passage
from annotator.queries.suggestions import Suggestions, suggestions_for
from extraction.types import Labels
from ontology.labels import Packed, checked, pack, unpack

MAX_COMMENT_LENGTH = 2000

_SUBMISSION = (
    "state",
    "revision",
    "labels",
    "first_labels",
    "complete",
    "claimed_at",
    "submitted_at",
)


def claim(project: Project, user: User, shown: int | None = None) -> Annotation | None:
    """A passage that this person has in hand, or else the next one that needs them.

    `shown` is the claim that has just come on screen. Its time starts now, and the one after it
    is wanted. So nobody holds more than two.
    """
    with writing(project):
        if shown:
            renew(project, user, shown)
        held = [own for own in live_claims(project) if own.annotator_id == user.pk]
        if others := [own for own in held if own.pk != shown]:
            earliest = min(others, key=lambda own: own.pk)
            if shown:  # the page trusts what it fetches ahead to have its full time left
                renew(project, user, earliest.pk)
            return earliest
        taken = _take_next(project, user)
        # If the one on screen had expired, that has just claimed it again.
        return _take_next(project, user) if taken and taken.pk == shown else taken


def _take_next(project: Project, user: User) -> Annotation | None:
    passage = next_passage(project, user)
    if passage is None or not take_seat(passage.pk, user):
        return None
    annotation = Annotation(project=project, annotator=user, edition=project.catalogue.edition)
    if expired_id := vars(passage)["expired_id"]:
        annotation = Annotation.objects.get(pk=expired_id)
    annotation.passage = passage
    annotation.state, annotation.claimed_at = Annotation.State.CLAIMED, timezone.now()
    annotation.save()
    return annotation


def offer_suggestions(project: Project, annotation: Annotation) -> Suggestions:
    """Notes that they were shown, so that agreement can be reported with and without them."""
    if annotation.labels is not None:
        return Suggestions()
    suggestions = suggestions_for(project, annotation.passage)
    if any(suggestions) and not annotation.assisted:
        annotation.assisted = True
        update(annotation, "assisted")
    return suggestions


def submit(
    project: Project, user: User, annotation_id: int, labels: Labels, revision: int
) -> Annotation:
    """A first submission or a correction. `revision` is the one that the editor started from."""
    with writing(project):
        current = access_annotation(project, user, annotation_id)
        catalogue, text = project.catalogue, current.passage.text
        packed = pack(
            checked(labels, text, catalogue, [unpack(current.labels, catalogue)]), catalogue
        )
        if packed == current.labels and current.complete:
            return current  # also a retry whose first answer was lost on the way
        if revision != current.revision:
            raise ConflictError(
                _("You saved this passage differently in another tab or window."), current.revision
            )
        seated = current.state in Annotation.SEATED or take_seat(current.passage_id, user)
        current.state = Annotation.State.SUBMITTED if seated else Annotation.State.LATE
        store(project, user, current, packed, complete=True)
        if seated:
            reconcile(project, current.passage, changed=current)
        return current


def store(
    project: Project, actor: User | None, annotation: Annotation, labels: Packed, *, complete: bool
) -> None:
    """Runs inside `writing`."""
    annotation.labels, annotation.complete = labels, complete
    annotation.revision += 1
    if annotation.first_labels is None:
        annotation.first_labels, annotation.submitted_at = labels, timezone.now()
    if annotation.pk:
        update(annotation, *_SUBMISSION)
    else:
        annotation.save()
    log(project, actor, "annotate", annotation.passage, annotation=annotation.pk, labels=labels)


def skip(project: Project, annotation: Annotation, reason: str) -> None:
    """The passage goes to someone else, and the reason to the reviewers."""
    with writing(project):
        annotation.refresh_from_db(fields=["state", "labels"])
        if annotation.labels is not None:
            raise ConflictError(_("You have already submitted this passage."))
        if annotation.state != Annotation.State.SKIPPED:
            _leave_word(project, annotation, reason, skipped=True)
            annotation.state, annotation.submitted_at = Annotation.State.SKIPPED, timezone.now()
            annotation.save(update_fields=["state", "submitted_at"])
            recount_seats(project, Passage.objects.filter(pk=annotation.passage_id))
            for passage in Passage.objects.filter(
                pk=annotation.passage_id, state=Passage.State.OPEN
            ):
                reconcile(project, passage)


def flag(project: Project, annotation: Annotation, comment: str) -> None:
    with writing(project):
        _leave_word(project, annotation, comment, skipped=False)


def _leave_word(project: Project, annotation: Annotation, comment: str, *, skipped: bool) -> None:
    comment = comment.replace("\0", "").strip()
    if not 0 < len(comment) <= MAX_COMMENT_LENGTH:
        raise RefusedError(_("Say why, in up to %s characters.") % MAX_COMMENT_LENGTH)
    passage, author = annotation.passage, annotation.annotator
    Flag.objects.create(
        project=project, passage=passage, author=author, skipped=skipped, comment=comment
    )
    log(project, author, "skip" if skipped else "flag", passage, comment=comment)
