import os
from pathlib import Path

from django.core.files import File
from django.core.files.storage import FileSystemStorage


class DurableStorage(FileSystemStorage):
    """A file is whole and on the disk before a row names it, and a full disk leaves no stub."""

    def _save(self, name: str, content: "File[bytes]") -> str:
        try:
            name = super()._save(name, content)  # type: ignore[misc]
            with Path(self.path(name)).open("r+b") as file:
                os.fsync(file)
        except OSError:
            self.delete(name)
            raise
        return name
