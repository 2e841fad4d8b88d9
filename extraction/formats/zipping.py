"""A ZIP that is sent while it is being written."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from typing import Any

File = tuple[str, Iterable[bytes]]


class _Pipe(io.RawIOBase):
    def __init__(self) -> None:
        self._written: list[bytes] = []

    def write(self, data: Any) -> int:
        self._written.append(bytes(data))
        return len(data)

    def drain(self) -> Iterator[bytes]:
        written, self._written = self._written, []
        return filter(None, written)


def zipped(files: Iterable[File]) -> Iterator[bytes]:
    """The same files give the same bytes."""
    pipe = _Pipe()
    with zipfile.ZipFile(pipe, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files:
            with archive.open(name, "w", force_zip64=True) as file:
                for chunk in content:
                    file.write(chunk)
                    yield from pipe.drain()
    yield from pipe.drain()
