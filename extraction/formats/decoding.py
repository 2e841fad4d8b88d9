"""A file's bytes as text, a piece at a time, with every line ending as a line feed."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import BinaryIO

import charset_normalizer

from extraction.formats import limits
from extraction.formats.problems import UnreadableFileError, gettext_noop
from extraction.types import Language

_ENCODINGS = {"zh": ["utf_8", "utf_16", "gb18030"], "en": ["utf_8", "utf_16", "cp1252"]}
_SAMPLE = 2**23
_CHUNK = 2**18
# A sample must not end inside a character, in any of those encodings.
_WHOLE_CHARACTERS = re.compile(rb"(?s)(?:..)*(?=[\0-\x2f])")
_NOT_TEXT = gettext_noop("This is not a text file. Save it as UTF-8.")


def encoding_of(data: bytes, language: Language) -> str | None:
    guesses = charset_normalizer.from_bytes(data, cp_isolation=_ENCODINGS[language], threshold=1.0)
    best = guesses.best()
    return best.encoding if best else None


def chunks(file: BinaryIO, language: Language) -> Iterator[str]:
    file.seek(0)
    sample = file.read(_SAMPLE)
    if len(sample) == _SAMPLE and (whole := _WHOLE_CHARACTERS.search(sample, _SAMPLE - 2**16)):
        sample = sample[: whole.end()]
    encoding = encoding_of(sample, language)
    if encoding is None:
        raise UnreadableFileError(0, _NOT_TEXT)
    file.seek(0)
    decoder = io.IncrementalNewlineDecoder(codecs.getincrementaldecoder(encoding)(), translate=True)
    is_first, is_last = True, False
    while not is_last:
        data = file.read(_CHUNK)
        is_last = not data
        try:
            text = decoder.decode(data, is_last)
        except UnicodeError as error:
            raise UnreadableFileError(0, _NOT_TEXT) from error
        if "\0" in text:
            raise UnreadableFileError(0, _NOT_TEXT)
        yield text.lstrip("\ufeff") if is_first else text
        is_first = False


def lines(pieces: Iterator[str]) -> Iterator[str]:
    """Without their line ends."""
    rest, count = "", 0
    for piece in pieces:
        *whole, rest = (rest + piece).split("\n")
        count += len(whole)
        limits.check_length(len(rest), count + 1)
        yield from whole
    if rest:
        yield rest


def decode(file: BinaryIO, language: Language) -> str:
    """For a file that is needed whole."""
    limits.check_size(file.seek(0, io.SEEK_END), limits.MAX_MARKED_UP_MEGABYTES)
    return "".join(chunks(file, language))
