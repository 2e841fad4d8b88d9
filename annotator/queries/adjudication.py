from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Subquery
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Passage, Project, Role
from annotator.queries.labelling import submitted
from extraction.types import Labels
from ontology.labels import unpack


class Opinion(NamedTuple):
    author: User | None  # None for the answer that a reopened passage still has
    labels: Labels


def disputes_for(project: Project, user: User) -> QuerySet[Passage]:
    """One's own disputes come only where every other reviewer is a party to them too."""
    disputed = project.passages.filter(state=Passage.State.DISPUTED).order_by("rank")
    reviewers = project.members.filter(role__gte=Role.REVIEWER).exclude(user=user)
    others = list(reviewers.values_list("user", flat=True))
    if not others:
        return disputed
    parties = Annotation.objects.filter(passage=OuterRef("pk"), state=Annotation.State.SUBMITTED)
    others_involved = parties.filter(annotator__in=others).values("passage").annotate(n=Count("id"))
    return disputed.alias(involved=Subquery(others_involved.values("n"))).filter(
        ~Exists(parties.filter(annotator=user)) | Q(involved=len(others))
    )


def access_compared_passage(project: Project, passage_id: int) -> Passage:
    """A passage whose annotations a reviewer may see: one that has left labelling for good."""
    states = (Passage.State.DISPUTED, Passage.State.SETTLED)
    passages = project.passages.filter(state__in=states).select_related("document")
    return get_object_or_404(passages, pk=passage_id)


def opinions(project: Project, passage: Passage) -> list[Opinion]:
    found = [
        Opinion(annotation.annotator, unpack(annotation.labels, project.catalogue))
        for annotation in submitted(passage).select_related("annotator")
    ]
    if passage.answer is not None and passage.answer_origin != Passage.Origin.AGREEMENT:
        found.append(Opinion(None, passage.answer_labels(project)))
    return found
