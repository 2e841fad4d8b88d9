"""Where a site keeps its rows and its files."""

import os
from pathlib import Path
from typing import Any

import dj_database_url


def database(home: Path) -> dict[str, Any]:
    chosen: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": home / "db.sqlite3"}
    if os.environ.get("DATABASE_URL"):
        chosen = dict(dj_database_url.config(conn_health_checks=True))
    if chosen["ENGINE"].endswith("sqlite3"):
        chosen["ENGINE"] = "annotator.site.sqlite"
        # A deferred transaction that later writes fails at once when another process is writing.
        chosen["OPTIONS"] = {
            "transaction_mode": "IMMEDIATE",
            "timeout": 30,
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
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
