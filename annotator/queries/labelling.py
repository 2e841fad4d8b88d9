from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Flag, Passage, Project


def access_annotation(project: Project, user: User, annotation_id: int) -> Annotation:
    """Only ever one's own."""
    annotations = Annotation.objects.select_related("passage")
    annotation = get_object_or_404(annotations, pk=annotation_id)
    if (annotation.project_id, annotation.annotator_id) != (project.pk, user.pk):
        raise Http404
    annotation.annotator = user
    return annotation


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
