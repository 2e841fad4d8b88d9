"""The settings that keep strangers out. An https:// address turns on all that HTTPS needs."""

import os
from datetime import timedelta
from urllib.parse import urlsplit

from csp.constants import NONE, SELF

URL = os.environ.get("TRIPLELOOM_URL", "").rstrip("/")
_parts = urlsplit(URL)
if URL and not (_parts.scheme in ("http", "https") and _parts.hostname and not _parts.path):
    raise ValueError("TRIPLELOOM_URL must look like https://name or http://name:8000")
HTTPS = _parts.scheme == "https"

ALLOWED_HOSTS = ["localhost", "127.0.0.1", "[::1]"]
ALLOWED_HOSTS += os.environ.get("TRIPLELOOM_HOSTS", "").replace(",", " ").split()
if _parts.hostname:
    ALLOWED_HOSTS.append(f"[{_parts.hostname}]" if ":" in _parts.hostname else _parts.hostname)
CSRF_TRUSTED_ORIGINS = [URL] if URL else []

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = HTTPS
SECURE_SSL_REDIRECT = SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_SSL_HOST = _parts.netloc or None
SECURE_HSTS_SECONDS = 180 * 24 * 3600 if HTTPS else 0
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_REDIRECT_EXEMPT = ["^health/$"]  # asked from inside, past the proxy

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        "script-src": [SELF],
        "style-src": [SELF],
        "img-src": [SELF, "data:"],
        "connect-src": [SELF],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}

SESSION_ENGINE = "annotator.site.sign_ins"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", f"{SESSION_ENGINE}.Accounts"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
PASSWORD_RESET_TIMEOUT = 14 * 24 * 3600

# One name from one address, for a while: an office shares its address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

# Cookies ignore the port, so Django's own names would clash with other apps on this host.
SESSION_COOKIE_NAME = "tripleloom_session"
CSRF_COOKIE_NAME = "tripleloom_csrf"
LANGUAGE_COOKIE_NAME = "tripleloom_language"
