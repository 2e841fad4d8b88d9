"""Django's own sessions and accounts, read by plain SQL, since every request reads both."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from annotator.queries.lookups import Lookup

_SESSION = Lookup([Session], "django_session WHERE session_key = %s")
_USER = Lookup([User], "auth_user WHERE id = %s AND is_active")


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        for session in _SESSION(self.session_key):
            if session.expire_date > timezone.now():
                return self.decode(session.session_data)
        return super().load()


class Accounts(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return next(iter(_USER(user_id)), None)
