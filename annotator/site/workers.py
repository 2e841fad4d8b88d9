"""The worker processes that `serve` keeps beside the web server."""

import logging
import subprocess
import sys
import threading

from django.db import Error

from annotator.models.jobs import Queue
from annotator.site.presence import sign_off_the_dead

logger = logging.getLogger(__name__)

_CHECK_SECONDS = 2


class Workers(threading.Thread):
    """One process a queue. One that dies, as when memory runs out, is replaced."""

    def __init__(self) -> None:
        super().__init__(daemon=True)
        self._stopping = threading.Event()
        sign_off_the_dead(crashed=True)
        self._processes = {queue: _spawn(queue) for queue in Queue.values}

    def run(self) -> None:
        while not self._stopping.wait(_CHECK_SECONDS):
            for queue, process in self._processes.items():
                if process.poll() is not None:
                    logger.error("The %s worker died. Starting another.", queue)
                    self._processes[queue] = _spawn(queue)

    def stop(self) -> None:
        """Celery would wait for a running job. Killed, it simply starts again next time."""
        self._stopping.set()
        self.join()
        for process in self._processes.values():
            process.kill()
            process.wait()
        try:
            sign_off_the_dead(crashed=False)
        except Error as error:
            logger.error("A job stays marked as running until the next start: %s", error)


def _spawn(queue: str) -> subprocess.Popen[bytes]:
    # A group of its own keeps Ctrl-C from it; in a session of its own, Linux would ignore that it
    # is nice. The pipe tells it if this process is killed.
    command = [sys.executable, "-P", "-m", "annotator.site", "worker", queue, "--until-eof"]
    return subprocess.Popen(command, stdin=subprocess.PIPE, process_group=0)
