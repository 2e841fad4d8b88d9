"""Settings that suit a long run of writes which can be repeated."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

from annotator.models.sql import rows

_PRAGMAS = {
    # A power cut may then lose the last batches, though never part of one. The import's closing
    # write is made under the usual setting, and takes them all to the disk.
    "synchronous": 1,
    "cache_size": -64_000,  # kB. Texts are found by hash, so each batch touches the whole index.
    "wal_autocheckpoint": 20_000,  # pages
}


@contextmanager
def in_bulk() -> Iterator[None]:
    tunable = connection.vendor == "sqlite" and not connection.in_atomic_block
    usual = {name: rows(f"PRAGMA {name}", [])[0][0] for name in _PRAGMAS if tunable}
    thresholds = gc.get_threshold()
    # Records hold no cycles, and looking for some took a quarter of the time.
    gc.set_threshold(200_000, *thresholds[1:])
    try:
        for name in usual:
            rows(f"PRAGMA {name} = {_PRAGMAS[name]}", [])
        yield
    finally:
        gc.set_threshold(*thresholds)
        for name, value in usual.items():
            rows(f"PRAGMA {name} = {value}", [])
