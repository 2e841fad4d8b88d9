from django.contrib.auth.models import User
from django.db.models import Exists, OuterRef, QuerySet
from django.shortcuts import get_object_or_404

from annotator.models import Annotation, Assignment, Flag, Passage, Project
from annotator.queries.corpus import not_held_by_others


def access_annotation(project: Project, user: User, annotation_id: int) -> Annotation:
    """Only ever one's own."""
    own = project.annotations.filter(annotator=user).select_related("passage__document")
    return get_object_or_404(own, pk=annotation_id)


def access_flag(project: Project, flag_id: int) -> Flag:
    return get_object_or_404(open_flags(project), pk=flag_id)


def next_passage(project: Project, user: User) -> Passage | None:
    """One's assigned documents, then those put first, then passages that others have begun."""
    had_a_turn = Annotation.objects.filter(passage=OuterRef("pk"), annotator=user).exclude(
        state=Annotation.State.EXPIRED
    )
    waiting = (
        project.passages.filter(state=Passage.State.OPEN, free_seats__gt=0)
        .exclude(last_seated=user.pk)
        .filter(~Exists(had_a_turn), not_held_by_others(user))
        .select_related("document")
        .order_by("deferred", "free_seats", "rank")
    )
    assignments = Assignment.objects.filter(document__project=project)
    assigned = list(assignments.values_list("document", "user"))
    if not assigned:
        return waiting.first()
    own = {document for document, user_id in assigned if user_id == user.pk}
    return (
        waiting.filter(document__in=own).first()
        or waiting.exclude(document__in={document for document, _ in assigned}).first()
    )


def has_work(project: Project, user: User) -> bool:
    claimed = project.annotations.filter(annotator=user, state=Annotation.State.CLAIMED)
    return claimed.exists() or next_passage(project, user) is not None


def own_work(project: Project, user: User) -> QuerySet[Annotation]:
    finished = (Annotation.State.SUBMITTED, Annotation.State.LATE, Annotation.State.SKIPPED)
    own = project.annotations.filter(annotator=user, state__in=finished)
    return own.select_related("passage").order_by("-submitted_at", "-id")


def submitted(passage: Passage) -> QuerySet[Annotation]:
    return passage.annotations.filter(state=Annotation.State.SUBMITTED).order_by("id")


def open_flags(project: Project) -> QuerySet[Flag]:
    flags = project.flags.filter(resolved_by=None)
    return flags.select_related("passage", "author").order_by("id")
