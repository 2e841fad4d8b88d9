from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404

from annotator.models import Token
from annotator.models.tokens import digest_of_secret
from annotator.queries.lookups import Lookup

_BY_DIGEST = Lookup(
    [Token, User],
    "annotator_token JOIN auth_user ON auth_user.id = user_id WHERE digest = %s AND is_active",
)


def tokens_of(user: User) -> QuerySet[Token]:
    return Token.objects.filter(user=user).order_by("-id")


def access_token(user: User, token_id: int) -> Token:
    return get_object_or_404(tokens_of(user), pk=token_id)


def valid_token(secret: str) -> Token | None:
    if not (found := _BY_DIGEST(digest_of_secret(secret))):
        return None
    token: Token
    token, token.user = found
    return None if token.expired else token
