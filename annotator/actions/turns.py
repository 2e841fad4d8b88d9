"""A project has one writer at a time. People go first, and jobs write in the gaps."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache

from django.conf import settings
from django.db import connection, transaction
from filelock import FileLock, Timeout

from annotator.models.sql import rows

_LONGEST_WAIT = 0.5  # seconds, so that a job gets on however busy people are
_POLL = 0.008
_BUSY_FOR = 5  # seconds after a job last had to wait
_SHORTER_BY = 10

# People hold this advisory lock together while they wait and write. A job takes it alone.
_AS_A_PERSON = """
    SELECT pg_advisory_xact_lock_shared(1, id::int), set_config('synchronous_commit', 'off', true)
    FROM annotator_project WHERE id = %s FOR NO KEY UPDATE
"""
# That commit does not wait for the disk, so the next person can begin. This one, which follows
# before anyone is told "saved", waits until the log is on the disk up to itself.
_WAIT_FOR_THE_DISK = "SELECT pg_logical_emit_message(true, 'tripleloom', '')"
_NOBODY_WAITS = "SELECT pg_try_advisory_xact_lock(1, %s::int)"
_AS_A_JOB = "SELECT id FROM annotator_project WHERE id = %s FOR NO KEY UPDATE"

_is_person = ContextVar("is_person", default=False)
_one_thread = threading.Lock()
_queue: list[None] = []  # an item for each thread that waits for `_one_thread`
_waited_at = [float("-inf")]


@contextmanager
def for_a_person() -> Iterator[None]:
    """Someone is waiting for the writes made inside it. All others count as a job's."""
    before = _is_person.set(True)
    try:
        yield
    finally:
        _is_person.reset(before)


def others_are_writing() -> bool:
    return time.monotonic() - _waited_at[0] < _BUSY_FOR


def batch_size(usual: int) -> int:
    """For a job's next transaction."""
    return max(1, usual // _SHORTER_BY) if others_are_writing() else usual


@contextmanager
def turn(project_id: int) -> Iterator[None]:
    """A transaction that holds SQLite's own lock, or on PostgreSQL the project's row."""
    if connection.vendor == "postgresql":
        with transaction.atomic():
            if _is_person.get():
                transaction.on_commit(lambda: rows(_WAIT_FOR_THE_DISK, None))
                rows(_AS_A_PERSON, [project_id])
            else:
                _give_way(lambda: bool(rows(_NOBODY_WAITS, [project_id])[0][0]))
                rows(_AS_A_JOB, [project_id])
            yield
    elif connection.in_atomic_block:  # it has the lock already
        with transaction.atomic():
            yield
    elif _is_person.get():
        with _queueing(), transaction.atomic():
            yield
    else:
        _give_way(_nobody_queues)
        with transaction.atomic():
            yield


def _give_way(is_free: Callable[[], bool]) -> None:
    deadline = time.monotonic() + _LONGEST_WAIT
    while not is_free() and time.monotonic() < deadline:
        _waited_at[0] = time.monotonic()
        time.sleep(_POLL)


@contextmanager
def _queueing() -> Iterator[None]:
    """SQLite has no queue of its own: a writer that finds it busy sleeps, and tries again."""
    _queue.append(None)
    with _one_thread:
        _queue.pop()
        if not _people_queue().is_locked:
            _people_queue().acquire(poll_interval=_POLL)
        try:
            yield
        finally:
            if not _queue:
                _people_queue().release()


def _nobody_queues() -> bool:
    with suppress(Timeout), FileLock(_people_queue().lock_file, blocking=False):
        return True
    return False


@cache
def _people_queue() -> FileLock:
    """Held for as long as any thread of the web server is waiting or writing."""
    return FileLock(settings.HOME / "people.lock", thread_local=False)
