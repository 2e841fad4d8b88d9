"""Where a site keeps its rows, its files and its messages."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import dj_database_url

_PRAGMAS = [
    "journal_mode=WAL",
    "synchronous=FULL",
    f"journal_size_limit={2**26}",  # or the log stays as large as the largest transaction made it
]


def database(home: Path) -> dict[str, Any]:
    chosen: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": home / "db.sqlite3"}
    if os.environ.get("DATABASE_URL"):
        chosen = dict(dj_database_url.config(conn_health_checks=True))
    elif not chosen["NAME"].exists():
        chosen["NAME"].touch(mode=0o600)  # it holds the sign-ins, and others may read this folder
    if chosen["ENGINE"].endswith("sqlite3"):
        chosen["ENGINE"] = "annotator.site.sqlite"
        # A deferred transaction that later writes fails at once when another process is writing.
        chosen["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "; ".join(f"PRAGMA {pragma}" for pragma in _PRAGMAS),
        }
    elif chosen["ENGINE"].endswith("postgresql") and chosen["NAME"]:
        _needs("psycopg", "DATABASE_URL")
        chosen["OPTIONS"] = {"connect_timeout": 10, **chosen.get("OPTIONS", {})}
    else:
        raise ValueError("DATABASE_URL must look like postgres://user:password@server/database")
    # The servers have a fixed number of threads, and each keeps its connection. psycopg's pool
    # would save none, and after a restart it sleeps 1, 2, 4... seconds at each dead one.
    return {**chosen, "CONN_MAX_AGE": None}


def file_storage() -> dict[str, Any]:
    """boto3 reads the address and the keys from its own AWS_ variables."""
    if bucket := os.environ.get("TRIPLELOOM_S3_BUCKET"):
        _needs("storages", "TRIPLELOOM_S3_BUCKET")
        options = {"bucket_name": bucket, "file_overwrite": False, "max_memory_size": 2**24}
        return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    return {"BACKEND": "annotator.site.storage.DurableStorage"}


def broker() -> tuple[str | None, str | None]:
    """Its address, or else its transport."""
    if url := os.environ.get("CELERY_BROKER_URL"):
        if url.startswith("redis"):
            _needs("redis", "CELERY_BROKER_URL")
        return url, None
    return None, "annotator.site.broker:Transport"


def _needs(library: str, variable: str) -> None:
    if not find_spec(library):
        raise ValueError(f'{variable} needs the extra libraries: pip install ".[server]"')
