from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Passage, Project, Role
from annotator.queries.labelling import submitted
from annotator.queries.tallies import tally
from annotator.queries.training import example_of, verdicts_by_passage
from extraction.types import Labels, Triple
from ontology.labels import unpack


class Opinion(NamedTuple):
    author: User | None  # None for the answer that a reopened passage still has
    labels: Labels


def disputes_for(project: Project, user: User) -> QuerySet[Passage]:
    """One's own disputes come only where every other reviewer is a party to them too."""
    disputed = project.passages.filter(state=Passage.State.DISPUTED).order_by("rank")
    reviewers = project.members.filter(role__gte=Role.REVIEWER).exclude(user=user)
    others = list(reviewers.values_list("user", flat=True))
    if not others or not tally(project, "annotations").of(Annotation.State.SUBMITTED, user.pk):
        return disputed
    parties = Annotation.objects.filter(passage=OuterRef("pk"), state=Annotation.State.SUBMITTED)
    others_involved = parties.filter(annotator__in=others).values("passage").annotate(n=Count("id"))
    return disputed.alias(involved=Subquery(others_involved.values("n"))).filter(
        ~Exists(parties.filter(annotator=user)) | Q(involved=len(others))
    )


def access_compared_passage(project: Project, passage_id: int) -> Passage:
    """A passage whose labels a reviewer may see: one that has left labelling."""
    passages = project.passages.exclude(state=Passage.State.OPEN).select_related("document")
    return get_object_or_404(passages, pk=passage_id)


def standing_labels(project: Project, passage: Passage) -> tuple[Labels, frozenset[Triple]]:
    """What holds for the passage now, from its answer and its verdicts, and what was rejected."""
    judged = verdicts_by_passage(project, passage.verdicts.all())[passage.pk]
    example = example_of(passage.text, passage.answer_labels(project), passage.complete, judged)
    return example.labels, example.rejected


def opinions_for(project: Project, user: User, passage: Passage) -> list[Opinion]:
    """A party who saw the other side could end the dispute by copying it."""
    is_disputed = passage.state == Passage.State.DISPUTED
    if is_disputed and not disputes_for(project, user).filter(pk=passage.pk).exists():
        return []
    return opinions(project, passage)


def opinions(project: Project, passage: Passage) -> list[Opinion]:
    # One in review may yet go back to labelling, so its annotations stay hidden.
    in_review = passage.state == Passage.State.IN_REVIEW or (
        passage.state == Passage.State.SETTLED and passage.answer_origin == Passage.Origin.REVIEW
    )
    annotations = [] if in_review else submitted(passage).select_related("annotator")
    found = [Opinion(own.annotator, unpack(own.labels, project.catalogue)) for own in annotations]
    standing, _ = standing_labels(project, passage)
    decided = passage.answer_origin not in ("", Passage.Origin.AGREEMENT)
    if decided or standing != passage.answer_labels(project):
        found.append(Opinion(None, standing))
    return found
