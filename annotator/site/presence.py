"""A worker's signs of life: a heartbeat, and a lock for the workers that share its home."""

import logging
import threading
from urllib.parse import quote, unquote

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock, Timeout

from annotator.actions.jobs.workers import report_for_work, sign_off, worker_name
from annotator.models.jobs import HEARTBEAT

logger = logging.getLogger(__name__)


class Presence(threading.Thread):
    def __init__(self, queue: str, device: str) -> None:
        super().__init__(daemon=True)
        self._about = (worker_name(), queue, device)
        self._leaving = threading.Event()
        sign_off_the_dead(crashed=True)  # in a container, the last one had this same name
        self._lock = FileLock(settings.HOME / "workers" / quote(worker_name(), safe=""))
        self._lock.acquire()

    def run(self) -> None:
        while not self._leaving.is_set():
            try:
                report_for_work(*self._about)
                sign_off_the_dead(crashed=True)
            except (Error, OSError) as error:
                logger.error("The worker's heartbeat could not be stored: %s", error)
                connection.close()
            self._leaving.wait(HEARTBEAT.total_seconds())

    def leave(self) -> None:
        self._leaving.set()
        self.join()
        sign_off(worker_name(), crashed=False)


def sign_off_the_dead(*, crashed: bool) -> None:
    """A lock that is free shows at once what a missed heartbeat would show only later."""
    for path in (settings.HOME / "workers").glob("*"):
        try:
            with FileLock(path, blocking=False):
                sign_off(unquote(path.name), crashed=crashed)
                path.unlink(missing_ok=True)
        except Timeout:
            continue
