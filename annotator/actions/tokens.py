"""Tokens belong to an account and to no project, so no change log has them."""

import secrets
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from annotator.models import Token
from annotator.models.tokens import digest_of_secret

_PREFIX = "tloom_"  # so that a scanner for leaked secrets can know one
_NOTED_EVERY = timedelta(minutes=5)


def create_token(user: User, name: str, *, days: int | None, read_only: bool = False) -> str:
    """Returns the secret, which cannot be had again."""
    secret = _PREFIX + secrets.token_hex(32)
    Token.objects.create(
        user=user,
        name=name,
        digest=digest_of_secret(secret),
        ending=secret[-4:],
        read_only=read_only,
        expires_at=timezone.now() + timedelta(days) if days else None,
    )
    return secret


def revoke_token(token: Token) -> None:
    token.delete()


def note_use(token: Token) -> None:
    """Not every time, or each read would wait for the database's one writer."""
    now = timezone.now()
    if token.used_at is None or now - token.used_at > _NOTED_EVERY:
        Token.objects.filter(pk=token.pk).update(used_at=now)
