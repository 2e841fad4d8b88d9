import re
from collections.abc import Collection, Iterable

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, log, writing
from annotator.models import Assignment, Copy, Document, Passage, Project, Tag

MOST_TAGS, LONGEST_TAG = 20, 100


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
        # A passage that several documents have goes first if any of them does.
        shared = Passage.objects.filter(
            pk__in=Copy.objects.filter(document=document).values("passage")
        )
        shared.update(deferred=not first)
        if not first:
            others = project.documents.filter(goes_first=True)
            shared.filter(document__in=others).update(deferred=False)
            wanted = Copy.objects.filter(document__in=others).values("passage")
            Passage.objects.filter(pk__in=wanted).update(deferred=False)
        document.assignments.all().delete()
        Assignment.objects.bulk_create(Assignment(document=document, user=user) for user in people)
        names = sorted(user.username for user in people)
        log(project, actor, "direct_document", document=document.name, first=first, people=names)


def set_tags(
    project: Project, actor: User | None, document: Document, names: Iterable[str]
) -> None:
    tags = cleaned_tags(names)
    with writing(project):
        if set(tags) != set(document.tags.values_list("name", flat=True)):
            document.tags.all().delete()
            Tag.objects.bulk_create(Tag(document=document, name=name) for name in tags)
            log(project, actor, "tag_document", document=document.name, tags=tags)


def cleaned_tags(names: Iterable[str]) -> list[str]:
    """Commas part tags wherever they are typed, so none holds one."""
    parts = (" ".join(part.split()) for name in names for part in re.split("[,，、;；\0]", name))
    tags = list(dict.fromkeys(filter(None, parts)))
    if len(tags) > MOST_TAGS or any(len(tag) > LONGEST_TAG for tag in tags):
        raise RefusedError(
            _("A document has at most %(most)s tags, of up to %(length)s characters.")
            % {"most": MOST_TAGS, "length": LONGEST_TAG}
        )
    return tags
