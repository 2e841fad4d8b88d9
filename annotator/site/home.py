"""The folder that holds a site's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path


def home_folder() -> Path:
    home = Path(os.environ.get("TRIPLELOOM_HOME") or user_data_path("tripleloom", appauthor=False))
    home = home.expanduser().resolve()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def secret_key(home: Path) -> str:
    """Made on first use. The lock makes processes that start together agree on it."""
    path = home / "secret_key"
    with FileLock(home / "secret_key.lock"):
        path.touch(mode=0o600)
        if not path.read_text():
            path.write_text(secrets.token_urlsafe(50))
        return path.read_text()
