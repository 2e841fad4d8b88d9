"""Why a job ended badly, in words that say what to do."""

import errno
import time
from collections.abc import Callable, Iterator

from django.db import Error, InterfaceError, OperationalError, connection
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

_SQLITE_FULL = "SQLITE_FULL"
_POSTGRESQL_FULL = "53100"


def explained(error: BaseException) -> object:
    """A lazy string."""
    if is_disk_full(error):
        return _("The disk is full. Free some space, then start it again.")
    if any(map(_is_out_of_memory, _causes(error))):
        return _(
            "The worker ran out of memory. Take a smaller preset or encoder, or close other "
            "programs that use its memory or its GPU."
        )
    cause = f"{type(error).__name__}: {error}"
    return format_lazy(_("An unexpected error stopped it ({cause})."), cause=cause)


def is_disk_full(error: BaseException) -> bool:
    return any(
        getattr(cause, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
        or getattr(cause, "sqlite_errorname", None) == _SQLITE_FULL
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_FULL
        or "No space left on device" in str(cause)  # safetensors gives only the words
        for cause in _causes(error)
    )


def may_pass(error: BaseException) -> bool:
    """The database was out of reach, or busy for too long."""
    is_faulty_sql = getattr(error.__cause__, "sqlite_errorname", None) == "SQLITE_ERROR"
    return isinstance(error, OperationalError | InterfaceError) and not (
        is_faulty_sql or is_disk_full(error)
    )


def persistently(write: Callable[[], object]) -> None:
    """Outlasts a restart of the database or a full disk. A worker can do nothing meanwhile."""
    while True:
        try:
            write()
        except Error as error:
            if not (may_pass(error) or is_disk_full(error)):
                raise
            connection.close()
            time.sleep(1)
        else:
            return


def reconnect() -> None:
    """After long work away from the database, which may have restarted meanwhile."""
    if connection.connection is not None and not connection.is_usable():
        connection.close()
        persistently(connection.ensure_connection)


def _is_out_of_memory(error: BaseException) -> bool:
    # torch raises a RuntimeError, whose words depend on the device and the library.
    signs = ("out of memory", "can't allocate memory", "_ALLOC_FAILED")
    return isinstance(error, MemoryError) or (
        isinstance(error, RuntimeError) and any(sign in str(error) for sign in signs)
    )


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
