from typing import Any

from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

from annotator.actions.tokens import note_use
from annotator.models import Token
from annotator.queries.tokens import valid_token


class TokenAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, Token] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return None
        token = valid_token(secret.strip())
        if token is None:
            raise AuthenticationFailed(_("This token is wrong, has expired or has been revoked."))
        note_use(token)
        return token.user, token

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class IsSignedInAndMayWrite(BasePermission):
    message = _("This token is read-only.")

    def has_permission(self, request: Request, view: Any) -> bool:
        read_only = isinstance(request.auth, Token) and request.auth.read_only
        return request.user.is_authenticated and (request.method in SAFE_METHODS or not read_only)
