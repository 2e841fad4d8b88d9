from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, log, refusing, writing
from annotator.actions.seats import release
from annotator.models import Annotation, Assignment, Member, Project, Role
from annotator.queries.corpus import understaffed


def account_named(username: str) -> User:
    """The account of that name in any case, or an unsaved one that has no password yet."""
    username = User.normalize_username(username.strip())
    user = User.objects.filter(username__iexact=username).first()
    if user is None:
        user = User(username=username)
        user.set_unusable_password()
        with refusing():
            user.clean_fields()
    return user


def add_member(project: Project, actor: User | None, username: str, role: Role) -> Member:
    """Also changes the role of someone who is a member already."""
    with writing(project):
        user = account_named(username)
        if user.pk is None:
            user.save()
        elif role != Role.MANAGER:
            _keep_a_manager(project, user)
        member, is_new = project.members.update_or_create(user=user, defaults={"role": role})
        if is_new:
            end_password_links(user)
        log(project, actor, "add_member", member=user.username, role=role.name.lower())
    return member


def end_password_links(user: User) -> None:
    """When an account comes to reach further, whoever kept a link must not reach there too."""
    if not user.has_usable_password():
        user.set_unusable_password()  # links depend on its random part
        user.save(update_fields=["password"])


def remove_member(project: Project, actor: User, member: Member) -> None:
    """Their finished work stays. Their claims go back to the queue."""
    with writing(project):
        _keep_a_manager(project, member.user)
        claims = project.annotations.filter(annotator=member.user, state=Annotation.State.CLAIMED)
        release(project, list(claims))
        assignments = Assignment.objects.filter(document__project=project)
        assignments.filter(user=member.user).delete()
        assignments.filter(document__in=understaffed(project)).delete()  # back to everyone
        member.delete()
        log(project, actor, "remove_member", member=member.user.username)


def _keep_a_manager(project: Project, leaving: User) -> None:
    managers = project.members.filter(role=Role.MANAGER).values_list("user", flat=True)
    if list(managers) == [leaving.pk]:
        raise RefusedError(_("A project needs a manager. Make someone else a manager first."))
