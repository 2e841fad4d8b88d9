from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError


@transaction.atomic
def create_first_account(username: str, password: str) -> User:
    """The site's administrator, who manages every project."""
    if User.objects.exists():
        raise RefusedError(_("This site already has an account."))
    return User.objects.create_superuser(username, password=password)
