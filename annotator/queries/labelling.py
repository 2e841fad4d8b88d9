from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Flag, Passage, Project

_OWN = "SELECT * FROM annotator_annotation WHERE id = %s AND project_id = %s AND annotator_id = %s"
_PASSAGE = """
    SELECT *, (SELECT name FROM annotator_document WHERE id = document_id) AS file_name
    FROM annotator_passage WHERE id = %s
"""


def access_annotation(project: Project, user: User, annotation_id: int) -> Annotation:
    """Only ever one's own."""
    if annotation_id >= 2**63:  # more than the database can be asked about
        raise Http404
    for annotation in Annotation.objects.raw(_OWN, [annotation_id, project.pk, user.pk]):
        annotation.annotator = user
        [annotation.passage] = Passage.objects.raw(_PASSAGE, [annotation.passage_id])
        return annotation
    raise Http404


def access_flag(project: Project, flag_id: int) -> Flag:
    return get_object_or_404(open_flags(project), pk=flag_id)


def own_work(project: Project, user: User) -> QuerySet[Annotation]:
    own = project.annotations.filter(annotator=user, submitted_at__isnull=False)
    return own.select_related("passage").order_by("-submitted_at", "-id")


def submitted(passage: Passage) -> QuerySet[Annotation]:
    return passage.annotations.filter(state=Annotation.State.SUBMITTED).order_by("id")


def open_flags(project: Project) -> QuerySet[Flag]:
    flags = project.flags.filter(resolved_by=None)
    return flags.select_related("passage", "author").order_by("id")
