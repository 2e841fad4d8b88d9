import logging
import os
import sys
import threading
import time
import warnings
from typing import Any

from django.core.management import CommandParser
from django.db import DatabaseError, connection

from annotator.actions.jobs.running import worker_name
from annotator.actions.jobs.workers import report_for_work
from annotator.management.base import SiteCommand
from annotator.models.jobs import HEARTBEAT, Queue
from annotator.site.celery import app

logger = logging.getLogger(__name__)

_TASKS = {
    Queue.SHORT: ["annotator.tasks.imports", "annotator.tasks.distant"],
    Queue.MODELS: ["annotator.tasks.training"],
}


class Command(SiteCommand):
    help = "Run one Celery worker. `serve` does this by itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--until-eof", action="store_true", help="exit when stdin closes")

    def handle(self, *args: Any, queue: str, until_eof: bool, **options: Any) -> None:
        if until_eof:
            threading.Thread(target=_exit_at_eof, daemon=True).start()
        threading.Thread(target=_beat, args=[queue], daemon=True).start()
        if queue == Queue.MODELS and hasattr(os, "nice"):
            os.nice(5)  # people at the pages come before a training
        # It advises a --uid option that this command does not have. Pickle is never accepted.
        warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
        app.conf.imports = _TASKS[Queue(queue)]
        # The solo pool never forks, which CUDA would not survive.
        flags = ["--pool=solo", "--loglevel=ERROR", "--without-gossip", "--without-mingle"]
        app.start(["--quiet", "worker", f"--queues={queue}", "--without-heartbeat", *flags])


def _beat(queue: str) -> None:
    while True:
        try:
            report_for_work(worker_name(), queue)
        except DatabaseError:
            logger.exception("The worker's heartbeat could not be stored.")
            connection.close()
        time.sleep(HEARTBEAT.total_seconds())


def _exit_at_eof() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(0)
