from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotator.models import Token
from annotator.models.tokens import digest_of_secret


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user).order_by("-id")


def access_token(user: User, token_id: int) -> Token:
    return get_object_or_404(tokens_of(user), pk=token_id)


def valid_token(secret: str) -> Token | None:
    tokens = Token.objects.filter(digest=digest_of_secret(secret), user__is_active=True)
    token = tokens.select_related("user").first()
    return token if token and not token.expired else None
