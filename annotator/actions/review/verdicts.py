"""Verdicts on single triples. The graph follows each."""

from collections.abc import Mapping, Sequence

from django.contrib.auth.models import User
from django.db.models import Q
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.graph.evidence import Support, add_evidence, linked, remove_evidence
from annotator.actions.graph.rulings import rule
from annotator.actions.seats import recount_seats
from annotator.actions.settling import move
from annotator.actions.training.requests import retrain_if_due
from annotator.models import Passage, Project, Ruling, Verdict
from annotator.models.review import span_columns
from annotator.queries.review.candidates import is_reviewable
from extraction.types import Labels, Triple
from ontology.labels import checked, is_allowed


def judge(
    project: Project, user: User, passage: Passage, triple: Triple, accepted: bool
) -> Verdict:
    """Names the triple and not a proposal, since a new model may replace that at any moment."""
    with writing(project):
        passage.refresh_from_db()
        [triple] = checked(Labels.of([triple]), passage.text, project.catalogue).triples
        if earlier := passage.verdicts.filter(_at(project, triple)).first():
            if (earlier.reviewer_id, earlier.accepted) == (user.pk, accepted):
                return earlier
            raise ConflictError(_("This triple has already been judged."))
        if passage.state == Passage.State.SETTLED or not is_reviewable(passage):
            raise ConflictError(_("This triple is no longer waiting for review."))
        verdict = record_verdict(project, user, passage, triple, accepted)
        retrain_if_due(project)
        return verdict


def judge_fact(
    project: Project, user: User, passage: Passage, triple: Triple, *, holds: bool
) -> tuple[Verdict, Ruling | None]:
    """The passage does not say it, and the reviewer knows whether it is true all the same.

    The ruling is None if an earlier one says the same.
    """
    with writing(project):
        verdict = judge(project, user, passage, triple, accepted=False)
        [edge] = linked(project, [triple.fact_in(passage.text)])
        ruling = rule(project, user, edge, holds=holds)
        return verdict, ruling if ruling.created_at >= verdict.created_at else None


def change_verdict(project: Project, user: User, verdict: Verdict, accepted: bool) -> Verdict:
    with writing(project):
        passage, current = _still_standing(project, verdict)
        if current.accepted == accepted:
            return current
        triple = current.triple(project.catalogue)
        checked(Labels.of([triple]), passage.text, project.catalogue)
        erase(project, user, passage, [current])
        return record_verdict(project, user, passage, triple, accepted)


def withdraw(project: Project, user: User, verdict: Verdict) -> None:
    """The triple waits for review again, so its passage is no longer complete."""
    with writing(project):
        passage, current = _still_standing(project, verdict)
        erase(project, user, passage, [current])
        keep_in_review(project, passage)


def discard(project: Project, user: User, verdict: Verdict) -> None:
    """One that the ontology no longer allows. Runs inside `writing`."""
    passage = Passage.objects.get(pk=verdict.passage_id)
    erase(project, user, passage, [verdict])
    if passage.state == Passage.State.IN_REVIEW:
        keep_in_review(project, passage)
    else:
        move(passage, Passage.State(passage.state))


def record_verdict(
    project: Project, user: User | None, passage: Passage, triple: Triple, accepted: bool
) -> Verdict:
    """Runs inside `writing`."""
    [verdict] = record(project, user, passage, {triple: accepted})
    is_open = passage.state == Passage.State.OPEN
    move(passage, Passage.State.IN_REVIEW if is_open else Passage.State(passage.state))
    return verdict


def record(
    project: Project, user: User | None, passage: Passage, judged: Mapping[Triple, bool]
) -> list[Verdict]:
    """Runs inside `writing`. The caller sees to the passage's state."""
    verdicts, supports = [], []
    for triple, accepted in judged.items():
        columns = Verdict.columns(triple, project.catalogue)
        verdict = project.verdicts.create(
            passage=passage, accepted=accepted, reviewer=user, **columns
        )
        verdict.link_proposals()
        log(project, user, "accept" if accepted else "reject", passage, **columns)
        verdicts.append(verdict)
        if accepted:
            supports.append(Support(passage, triple, verdict))
    add_evidence(project, supports)
    return verdicts


def erase(project: Project, user: User, passage: Passage, verdicts: Sequence[Verdict]) -> None:
    """Runs inside `writing`. The caller sees to the passage's state."""
    for verdict in verdicts:
        columns = Verdict.columns(verdict.triple(project.catalogue), project.catalogue)
        remove_evidence(project, passage.evidence.filter(verdict=verdict))
        if project.catalogue.types.retired or project.catalogue.relations.retired:
            # It would wait again, and nobody could judge it.
            for proposal in verdict.proposals.all():
                if not is_allowed(
                    proposal.triple(project.catalogue), passage.text, project.catalogue
                ):
                    proposal.delete()
        verdict.delete()
        log(project, user, "withdraw_verdict", passage, **columns)


def keep_in_review(project: Project, passage: Passage) -> None:
    """Not complete. If nothing is said of it any more, annotators may have it again."""
    passage.complete, passage.answer_origin, passage.settled_by = False, "", None
    if passage.answer_labels(project).mentions or passage.verdicts.exists():
        move(passage, Passage.State.IN_REVIEW)
    else:
        passage.answer = None
        move(passage, Passage.State.OPEN)
        recount_seats(project, Passage.objects.filter(pk=passage.pk))


def _still_standing(project: Project, verdict: Verdict) -> tuple[Passage, Verdict]:
    current = project.verdicts.filter(pk=verdict.pk).select_related("passage").first()
    if current is None:
        raise ConflictError(_("Someone has changed this verdict in the meantime."))
    passage = current.passage
    if passage.state != Passage.State.IN_REVIEW and not is_reviewable(passage):
        raise RefusedError(_("This passage has been settled since. Reopen it to change it."))
    return passage, current


def _at(project: Project, triple: Triple) -> Q:
    relation = project.catalogue.relations.by_name[triple.relation]
    return Q(relation=relation, **span_columns(triple))
