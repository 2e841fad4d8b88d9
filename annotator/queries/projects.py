from itertools import chain, count

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils.text import slugify

from annotator.models import Member, Project, Role
from annotator.queries.lookups import Lookup
from ontology.models import Ontology

_MEMBERSHIP = Lookup(
    [Member, Project, Ontology],
    """annotator_project JOIN ontology_ontology ON ontology_ontology.id = ontology_id
    LEFT JOIN annotator_member ON project_id = annotator_project.id AND user_id = %s
    WHERE slug = %s AND NOT deleted""",
)


def access_project(user: User, slug: str, role: Role) -> Member:
    """The user's membership. To an outsider, the project does not exist."""
    if not (found := _MEMBERSHIP(user.pk, slug)):
        raise Http404
    member: Member
    member, project, project.ontology = found
    if member.pk is None and not user.is_superuser:
        raise Http404
    member.project, member.user = project, user
    if user.is_superuser:
        member.role = Role.MANAGER
    if member.role < role:
        raise PermissionDenied
    return member


def access_member(project: Project, member_id: int) -> Member:
    return get_object_or_404(project.members.select_related("user"), pk=member_id)


def visible_projects(user: User) -> QuerySet[Project]:
    projects = Project.objects.order_by("name")
    return projects if user.is_superuser else projects.filter(members__user=user)


def may_create_projects(user: User) -> bool:
    return user.is_superuser or user.memberships.filter(role=Role.MANAGER).exists()


def free_slug(name: str) -> str:
    """A short name for links and commands, from whatever Latin letters the name has."""
    stem = slugify(name)[:40] or "project"
    taken = set(Project.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
    numbered = (f"{stem}-{number}" for number in count(2))
    return next(slug for slug in chain([stem], numbered) if slug not in taken)
