import os
from pathlib import Path

from tzlocal import get_localzone_name

from annotator.site import api_settings, stores
from annotator.site.home import home_folder, secret_key
from annotator.site.security import *  # noqa: F403

os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

HOME = home_folder()
ENCODER = os.environ.get("TRIPLELOOM_ENCODER") or None
SECRET_KEY = os.environ.get("TRIPLELOOM_SECRET_KEY") or secret_key(HOME)

INSTALLED_APPS = [
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "axes",
    *api_settings.APPS,
    "ontology",
    "annotator",
    "annotator.site",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "csp.middleware.CSPMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "annotator.site.middleware.SignInRequiredMiddleware",
    "annotator.site.middleware.people_first",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
REST_FRAMEWORK = api_settings.REST_FRAMEWORK
SPECTACULAR_SETTINGS = api_settings.SPECTACULAR_SETTINGS
WSGI_APPLICATION = "annotator.site.wsgi.application"
ROOT_URLCONF = "annotator.site.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout has templates/ at its root. The wheel has it inside the app.
        "DIRS": [Path(__file__).parents[2] / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["django.templatetags.i18n", "django.templatetags.static"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ],
        },
    }
]

DATABASES = {"default": stores.database(HOME)}
# The largest ontology's forms: a tick for each pair of types, and the whole of it as text.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 41_000
DATA_UPLOAD_MAX_MEMORY_SIZE = 7 * 2**20
DATA_UPLOAD_MAX_NUMBER_FILES = 500  # each is an open file; more come as a ZIP
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

JOB_SENDER = "annotator.site.celery.app"  # by name, since most commands never need Celery
CELERY_BROKER_URL, CELERY_BROKER_TRANSPORT = stores.broker()
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False

LOGIN_URL = "sign_in"
LOGIN_REDIRECT_URL = "projects"
LOGOUT_REDIRECT_URL = "sign_in"
LANGUAGE_COOKIE_AGE = 365 * 24 * 3600

LANGUAGE_CODE = "en"
LANGUAGES = [("zh-hans", "简体中文"), ("en", "English")]
LOCALE_PATHS = [Path(__file__).parents[1] / "locale"]
TIME_ZONE = get_localzone_name() or "UTC"

STATIC_URL = "static/"
WHITENOISE_USE_FINDERS = True
MEDIA_ROOT = HOME / "files"
FILE_UPLOAD_PERMISSIONS = 0o600
STORAGES = {
    "default": stores.file_storage(),
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"stderr": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["stderr"], "level": "ERROR"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}
