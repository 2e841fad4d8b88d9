"""Accounts, and the links that open them. Each link stops working once it has been used.

Their paths are written out, since `reverse` would have a command load every view.
"""

from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.utils.crypto import salted_hmac
from django.utils.http import urlsafe_base64_encode

from annotator.models import Member, Role

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def first_account_link() -> str | None:
    if User.objects.exists():
        return None
    token = salted_hmac("tripleloom", "first account", algorithm="sha256").hexdigest()[:32]
    return f"/welcome/{token}/"


def way_in(address: str) -> list[str]:
    """What whoever starts a site must do for it to have an administrator."""
    if link := first_account_link():
        return [f"Create the first account at {address}{link}"]
    if not User.objects.filter(is_superuser=True, is_active=True).exists():
        return ["It has no administrator. Run: tripleloom reset_password USER --administrator"]
    return []


def password_link(user: User) -> str:
    user_code = urlsafe_base64_encode(str(user.pk).encode())
    return f"/password/{user_code}/{default_token_generator.make_token(user)}/"


def invitable(manager: User) -> QuerySet[User]:
    """A password link opens the whole account, so it is for who manages all that it reaches.

    Once someone has used the account, it is for an administrator alone.
    """
    waiting = User.objects.filter(password__startswith=UNUSABLE_PASSWORD_PREFIX, is_active=True)
    if manager.is_superuser:
        return waiting
    managed = manager.memberships.filter(role=Role.MANAGER).values("project")
    elsewhere = Member.objects.exclude(project__in=managed).values("user")
    return waiting.filter(is_superuser=False, last_login=None).exclude(pk__in=elsewhere)


def site_address() -> str:
    """For links to pass on: the configured address, or else the one that `serve` last had."""
    served = settings.HOME / "address"
    return settings.URL or (served.read_text() if served.exists() else "http://127.0.0.1:8000")


def access_accounts(user: User) -> QuerySet[User]:
    if not user.is_superuser:
        raise PermissionDenied
    return User.objects.order_by("-is_active", "username")
