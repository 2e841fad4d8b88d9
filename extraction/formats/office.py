"""What Word's and Excel's files share: they are ZIPs of XML."""

import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO

from extraction.formats import limits
from extraction.formats.problems import UnreadableFileError


@contextmanager
def damage_as(template: str) -> Iterator[None]:
    """Parsers of binary formats meet a damaged file with any exception, even Rust's panic."""
    try:
        yield
    except (UnreadableFileError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:
        detail = ascii(str(error)[:200])[1:-1] or type(error).__name__
        raise UnreadableFileError(0, template, detail=detail) from error


def package(file: BinaryIO) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.check_unpacked_size(unpacked, limits.MAX_UNPACKED_DOCUMENT_MEGABYTES)
    return archive
