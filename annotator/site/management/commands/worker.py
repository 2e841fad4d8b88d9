import gc
import os
import signal
import socket
import sys
import threading
import warnings
from typing import Any

from celery.exceptions import WorkerTerminate
from celery.signals import worker_ready
from django.core.management import CommandError, CommandParser
from django.db import connection
from django.utils.module_loading import import_string

from annotator.management.base import SiteCommand
from annotator.models.jobs import Queue, Worker
from annotator.queries.jobs import live_workers
from annotator.site.celery import app
from annotator.site.presence import Presence

# Each is a module of annotator.tasks.
SUBJECTS = {Queue.SHORT: ["imports", "projects", "distant", "graph"], Queue.MODELS: ["training"]}


class Command(SiteCommand):
    help = "Run one Celery worker. `serve` does this by itself."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("queue", choices=Queue.values)
        parser.add_argument("--until-eof", action="store_true", help="exit when stdin closes")
        parser.add_argument(
            "--check", action="store_true", help="only fail unless this machine has such a worker"
        )

    def handle(self, *args: Any, queue: str, until_eof: bool, **options: Any) -> None:
        if options["check"]:
            if not live_workers(queue).filter(name__startswith=f"{socket.gethostname()}:").exists():
                raise CommandError(f"No {queue} worker on this machine has been heard from lately.")
            return
        if until_eof:
            threading.Thread(target=_exit_at_eof, daemon=True).start()
        device = Worker.CPU
        if queue == Queue.MODELS:  # by name, since only this worker may load torch
            device = import_string("annotator.actions.training.devices.describe")()
        if hasattr(os, "nice"):
            os.nice(10 if queue == Queue.MODELS else 5)  # people at the pages come first
        # It advises a --uid option that this command does not have. Pickle is never accepted.
        warnings.filterwarnings("ignore", "You're running the worker with superuser privileges")
        app.conf.imports = [f"annotator.tasks.{name}" for name in SUBJECTS[Queue(queue)]]
        # The solo pool never forks, which CUDA would not survive.
        flags = ["--pool=solo", "--loglevel=ERROR", "--without-gossip", "--without-mingle"]
        worker_ready.connect(_stop_without_waiting)
        worker_ready.connect(_exempt_from_collection)
        presence = Presence(queue, device)
        presence.start()
        try:
            app.start(["--quiet", "worker", f"--queues={queue}", "--without-heartbeat", *flags])
        finally:
            connection.close()
            presence.leave()


def _stop_without_waiting(**_: object) -> None:
    """Celery would wait for a running job, perhaps for hours. It goes back to the queue."""
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, _terminate)


def _exempt_from_collection(**_: object) -> None:
    gc.freeze()  # what is loaded by now stays, and each full collection would walk it again


def _terminate(*_: object) -> None:
    raise WorkerTerminate(0)


def _exit_at_eof() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(0)
