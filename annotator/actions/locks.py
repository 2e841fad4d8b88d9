import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from time import sleep

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout

from annotator.models.sql import rows

_RETRY_SECONDS = 0.2


@contextmanager
def site_lock(name: str, while_waiting: Callable[[], None] = lambda: None) -> Iterator[None]:
    """One process of the whole site at a time, on any machine. A process that dies lets go."""
    key = zlib.crc32(name.encode())
    file = FileLock(settings.HOME / f"{name}.lock")  # on SQLite, every process has this home

    def acquire() -> bool:
        if connection.vendor == "postgresql":
            return bool(rows("SELECT pg_try_advisory_lock(%s)", [key])[0][0])
        with suppress(Timeout):
            file.acquire(blocking=False)
        return file.is_locked

    while not acquire():
        while_waiting()
        sleep(_RETRY_SECONDS)
    try:
        yield
    finally:
        file.release()
        if connection.vendor == "postgresql":
            with suppress(Error):  # it went with the connection
                rows("SELECT pg_advisory_unlock(%s)", [key])
