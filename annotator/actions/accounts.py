from axes.utils import reset
from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, log
from annotator.actions.members import end_password_links
from annotator.models import Project
from annotator.queries.tokens import tokens_of


@transaction.atomic
def create_first_account(username: str, password: str) -> User:
    """The site's administrator, who manages every project."""
    if User.objects.exists():
        raise RefusedError(_("This site already has an account."))
    return User.objects.create_superuser(username, password=password)


@transaction.atomic
def reset_password(actor: User | None, user: User) -> None:
    """The old password, older links, tokens and sign-ins end. `password_link` opens it again."""
    _not_oneself(actor, user)
    user.set_unusable_password()
    user.save(update_fields=["password"])
    tokens_of(user).delete()
    reset(username=user.username)
    _log_in_each_project(actor, user, "reset_password")


@transaction.atomic
def switch_account(actor: User | None, user: User, *, on: bool) -> None:
    """One that is off cannot sign in. Its work and its memberships stay."""
    _not_oneself(actor, user)
    user.is_active = on
    user.save(update_fields=["is_active"])
    end_password_links(user)
    _log_in_each_project(actor, user, "enable_account" if on else "disable_account")


@transaction.atomic
def set_administrator(actor: User | None, user: User, *, on: bool) -> None:
    _not_oneself(actor, user)
    user.is_superuser = on
    user.save(update_fields=["is_superuser"])
    end_password_links(user)
    _log_in_each_project(actor, user, "make_administrator" if on else "end_administrator")


def _not_oneself(actor: User | None, user: User) -> None:
    """So that a site always keeps an administrator who can sign in."""
    if actor == user:
        raise RefusedError(_("Only another administrator can do that to your account."))


def _log_in_each_project(actor: User | None, user: User, action: str) -> None:
    for project in Project.objects.filter(members__user=user):
        log(project, actor, action, member=user.username)
