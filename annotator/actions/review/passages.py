"""All of one passage's verdicts at once."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.review.verdicts import erase, keep_in_review, record
from annotator.actions.settling import settle
from annotator.actions.training.requests import retrain_if_due
from annotator.models import Passage, Project
from annotator.queries.review.candidates import is_reviewable
from extraction.types import Labels, Triple
from ontology.labels import checked, pack


class Review(NamedTuple):
    """What is to hold for a passage. A correction is a rejection and a new accepted triple."""

    accepted: Labels
    rejected: frozenset[Triple] = frozenset()
    complete: bool = False  # without it, one that is complete stays so


def save_review(
    project: Project, user: User, passage: Passage, review: Review, revision: int
) -> None:
    """Verdicts that the review leaves out are withdrawn. `revision` is the one it started from."""
    with writing(project):
        passage.refresh_from_db()
        if not is_reviewable(passage):
            raise ConflictError(_("This passage has left review while you had it open."))
        catalogue = project.catalogue
        given = {verdict.triple(catalogue): verdict for verdict in passage.verdicts.all()}
        stored = [passage.answer_labels(project), Labels.of(given)]
        accepted = checked(review.accepted, passage.text, catalogue, stored)
        wanted, alone = _spelled_out(accepted, map(catalogue.schema.canonical, review.rejected))
        gone = [verdict for t, verdict in given.items() if wanted.get(t) != verdict.accepted]
        new = {t: yes for t, yes in wanted.items() if t not in given or given[t].accepted != yes}
        complete = review.complete or passage.complete
        if not (gone or new) and (alone, complete) == (
            passage.answer_labels(project),
            passage.complete,
        ):
            return  # also a retry whose first answer was lost on the way
        if revision != passage.revision:
            message = _("Someone has judged this passage while you had it open.")
            only_own = all(verdict.reviewer_id == user.pk for verdict in gone)
            raise ConflictError(message, passage.revision if only_own else None)
        checked(Labels.of(new), passage.text, catalogue, stored)
        erase(project, user, passage, gone)
        record(project, user, passage, new)
        answer = pack(alone, catalogue)
        if complete:
            origin, edition = Passage.Origin.REVIEW, None if review.complete else passage.edition
            settle(project, passage, answer, origin, user, complete=True, edition=edition)
            log(project, user, "complete", passage, labels=answer)
        else:
            passage.answer = answer if alone.mentions else None
            keep_in_review(project, passage)
        retrain_if_due(project)


def reopen(
    project: Project, user: User, passage: Passage, unjudged: Collection[Triple], revision: int
) -> None:
    """Takes back the completion that made `revision`, and the verdicts that came with it."""
    with writing(project):
        passage.refresh_from_db()
        if revision != passage.revision or not is_reviewable(passage):
            raise ConflictError(_("Someone has judged this passage while you had it open."))
        own = passage.verdicts.filter(reviewer=user, accepted=True)
        erase(project, user, passage, [v for v in own if v.triple(project.catalogue) in unjudged])
        keep_in_review(project, passage)
        log(project, user, "reopen_review", passage)


def _spelled_out(accepted: Labels, rejected: Iterable[Triple]) -> tuple[dict[Triple, bool], Labels]:
    """Each triple's verdict, and the mentions that are in no triple."""
    by_place = {triple.place: triple for triple in sorted(rejected)}
    places = {triple.place: triple for triple in sorted(accepted.triples)}
    if len(places) < len(accepted.triples):
        raise RefusedError(_("Two triples differ only in their types. Delete one of them."))
    wanted = {triple: place in places for place, triple in (by_place | places).items()}
    return wanted, Labels(accepted.mentions - Labels.of(accepted.triples).mentions)
