"""The site's settings, in a home of their own."""
# ruff: noqa: E402

import atexit
import os
import shutil
import tempfile

os.environ["TRIPLELOOM_HOME"] = tempfile.mkdtemp(prefix="tripleloom-tests-")
atexit.register(shutil.rmtree, os.environ["TRIPLELOOM_HOME"], ignore_errors=True)
# The tests never reach for a database, broker or store that the shell happens to name.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
os.environ["CELERY_BROKER_URL"] = os.environ.get("TEST_BROKER_URL", "")
os.environ["TRIPLELOOM_S3_BUCKET"] = os.environ["TRIPLELOOM_URL"] = ""

from annotator.site.settings import *  # noqa: F403
from annotator.site.settings import DATABASES, HOME

if DATABASES["default"]["ENGINE"].endswith("sqlite"):
    DATABASES["default"]["TEST"] = {"NAME": HOME / "test.sqlite3"}  # a file, so that threads lock
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test client would list every static file
