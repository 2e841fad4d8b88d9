"""The embedded broker: a folder for each queue, and a file for each message.

Of kombu's own transports that need no server, the SQL one is too costly to poll this often and
keeps every message for good, and the file one lets a worker read a message that is half written.
"""

import json
import time
import uuid
from contextlib import suppress
from pathlib import Path
from queue import Empty
from typing import Any

from django.conf import settings
from kombu.transport import virtual


class Channel(virtual.Channel):
    def _put(self, queue: str, message: Any, **_: object) -> None:
        folder = _folder(queue)
        folder.mkdir(parents=True, exist_ok=True)
        draft = folder.with_name(f"{time.time_ns()}-{uuid.uuid4().hex}")
        draft.write_text(json.dumps(message))
        draft.replace(folder / draft.name)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Another worker was quicker, or a power cut emptied the file. A Job row outlives both.
        with suppress(FileNotFoundError, ValueError):
            if oldest := min(_folder(queue).iterdir(), default=None):
                message = oldest.read_text()
                oldest.unlink()
                return json.loads(message)
        raise Empty


class Transport(virtual.Transport):
    Channel = Channel
    driver_type = driver_name = "folder"
    polling_interval = 0.02


def _folder(queue: str) -> Path:
    return Path(settings.HOME, "broker", queue)
