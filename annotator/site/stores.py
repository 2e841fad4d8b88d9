"""Where a site keeps its rows and its files."""

import os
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
    else:
        chosen["OPTIONS"] = {"connect_timeout": 10, **chosen.get("OPTIONS", {})}
    # The servers have a fixed number of threads, and each keeps its connection. psycopg's pool
    # would save none, and after a restart it sleeps 1, 2, 4... seconds at each dead one.
    return {**chosen, "CONN_MAX_AGE": None}


def file_storage() -> dict[str, Any]:
    """boto3 reads the address and the keys from its own AWS_ variables."""
    if bucket := os.environ.get("TRIPLELOOM_S3_BUCKET"):
        options = {"bucket_name": bucket, "file_overwrite": False, "max_memory_size": 2**24}
        return {"BACKEND": "storages.backends.s3.S3Storage", "OPTIONS": options}
    return {"BACKEND": "annotator.site.storage.DurableStorage"}
