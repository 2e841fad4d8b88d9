from collections.abc import Collection

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, log, writing
from annotator.models import Assignment, Document, Project


def direct_document(
    project: Project, actor: User, document: Document, *, first: bool, people: Collection[User]
) -> None:
    """Put a document first or not, and give it to chosen people, or with none to everyone."""
    if 0 < len(people) < project.annotators:
        raise RefusedError(
            _("Each passage needs %s annotators. Choose at least that many people, or nobody.")
            % project.annotators
        )
    with writing(project):
        document.goes_first = first
        document.save(update_fields=["goes_first"])
        document.passages.update(deferred=not first)
        document.assignments.all().delete()
        Assignment.objects.bulk_create(Assignment(document=document, user=user) for user in people)
        names = sorted(user.username for user in people)
        log(project, actor, "direct_document", document=document.name, first=first, people=names)
