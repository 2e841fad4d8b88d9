from collections.abc import Collection

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.review.verdicts import erase
from annotator.actions.seats import hold, let_go
from annotator.actions.settling import move, settle
from annotator.models import Flag, Passage, Project, SecondLook
from annotator.queries.adjudication import disputes_for, opinions
from annotator.queries.corpus import not_held_by_others
from annotator.queries.labelling import submitted
from extraction.types import Labels
from ontology.labels import checked, pack


def take_dispute(project: Project, user: User, skipped: Collection[int] = ()) -> Passage | None:
    with writing(project):
        free = disputes_for(project, user).filter(not_held_by_others(user))
        passage = free.exclude(pk__in=skipped).select_related("document").first()
        let_go(user, skipped)
        hold(project, user, passage.pk if passage else None)
        return passage


def adjudicate(
    project: Project, user: User, passage: Passage, labels: Labels | None, revision: int
) -> None:
    """No labels sets the passage aside: it is done with, and nobody vouches for anything."""
    with writing(project):
        passage.refresh_from_db()
        given = (opinion.labels for opinion in opinions(project, passage))
        kept = checked(labels or Labels(), passage.text, project.catalogue, given)
        answer, complete = pack(kept, project.catalogue), labels is not None
        if passage.state == Passage.State.SETTLED and passage.answer == answer:
            return
        if passage.state != Passage.State.DISPUTED:
            raise ConflictError(_("This passage was settled while you had it open."))
        if revision != passage.revision:
            message = _("An annotator corrected this passage while you had it open.")
            raise ConflictError(message, passage.revision)
        if not disputes_for(project, user).filter(pk=passage.pk).exists():
            raise RefusedError(_("You labelled this passage, so another reviewer settles it."))
        # A reviewer chooses among what the annotators found, and they looked for no more.
        edition = min(submitted(passage).values_list("edition", flat=True), default=None)
        origin = Passage.Origin.ADJUDICATION
        settle(project, passage, answer, origin, user, complete=complete, edition=edition)
        accepted = passage.verdicts.filter(accepted=True)
        overruled = [v for v in accepted if v.triple(project.catalogue) not in kept.triples]
        erase(project, user, passage, overruled)
        passage.proposals.filter(verdict=None).delete()
        let_go(user, [passage.pk])
        log(project, user, "adjudicate", passage, labels=answer, complete=complete)


def send_to_adjudication(project: Project, user: User, passage: Passage) -> None:
    """A reviewer will write the answer. One that the passage has stands until then."""
    with writing(project):
        passage.refresh_from_db()
        move(passage, Passage.State.DISPUTED)
        log(project, user, "send_to_adjudication", passage)


def resolve_flag(project: Project, user: User, flag: Flag, *, adjudicate: bool) -> None:
    with writing(project):
        flag.resolved_by = user
        flag.save(update_fields=["resolved_by"])
        log(project, user, "resolve_flag", flag.passage, flag=flag.pk)
        if adjudicate:
            send_to_adjudication(project, user, flag.passage)


def dismiss_second_look(project: Project, user: User, look: SecondLook) -> None:
    with writing(project):
        project.second_looks.filter(pk=look.pk).update(dismissed=True)
        log(project, user, "dismiss_second_look", look.passage)
