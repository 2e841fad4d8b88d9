"""The files inside a ZIP."""

import shutil
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from extraction.formats import decoding, limits, office
from extraction.formats.choices import Choices
from extraction.formats.entries import LITTER, Entry, empty, person_named_by, printable
from extraction.formats.problems import UnreadableFileError, gettext_noop

_DAMAGED = gettext_noop("The ZIP cannot be opened (%(detail)s). Pack it again, with no password.")
_UTF8_NAME = 0x800
BUNDLE = b"tripleloom: files chosen together"


def bundle(files: Iterable[tuple[str, BinaryIO]], target: BinaryIO) -> None:
    """Files that were chosen together, as one file that reads like their folder."""
    with zipfile.ZipFile(target, "w") as archive:
        archive.comment = BUNDLE
        for number, (name, file) in enumerate(files):
            with archive.open(f"{number}/{name}", "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)


@dataclass
class Allowance:
    """What one ZIP, with the ZIPs inside it, has unpacked to."""

    size: int = 0
    files: int = 0

    def spend(self, members: list[zipfile.ZipInfo]) -> None:
        size, files = self.size + sum(m.file_size for m in members), self.files + len(members)
        limits.check_unpacked_size(size, limits.MAX_UNPACKED_MEGABYTES)
        if files > limits.MAX_FILES:
            template = gettext_noop("The ZIP holds more than %(limit)s files. Split it up.")
            raise UnreadableFileError(0, template, limit=f"{limits.MAX_FILES:,}")
        self.size, self.files = size, files


def entries_in(entry: Entry, file: BinaryIO, allowance: Allowance, depth: int) -> list[Entry]:
    if depth >= limits.MAX_NESTING:
        template = gettext_noop("ZIPs are nested more than %(limit)s deep. Unpack this one.")
        raise UnreadableFileError(0, template, limit=limits.MAX_NESTING)
    with office.damage_as(_DAMAGED):
        archive = zipfile.ZipFile(file)
        # Windows writes names in its own code page, and macOS in UTF-8, and neither says so.
        unmarked = (m.orig_filename for m in archive.infolist() if not m.flag_bits & _UTF8_NAME)
        encoding = decoding.encoding_of("\n".join(unmarked).encode("cp437", "ignore"), "zh")
        archive = zipfile.ZipFile(file, metadata_encoding=encoding)
    is_bundle = entry.is_bundle
    members = archive.infolist()
    allowance.spend(members)
    entries = []
    for member in members:
        name = printable(member.filename.replace("\\", "/"))
        name = name.partition("/")[2] if is_bundle else name
        if name and not name.endswith("/") and not LITTER.search(name):
            whole_name = f"{entry.name}/{name}" if depth else name
            entries.append(
                Entry(whole_name, partial(_extracted, archive, member), member.file_size)
            )
    if not entries:
        raise empty()
    if not is_bundle and _is_one_file_a_person(entries):
        return [replace(found, person=person_named_by(found)) for found in entries]
    return entries


def _is_one_file_a_person(entries: list[Entry]) -> bool:
    """doccano's export: each file holds the same texts, under the same ids."""
    if len(entries) < 2 or any(entry.path.suffix != ".jsonl" for entry in entries):
        return False
    seen: set[tuple[str, str]] = set()
    for entry in entries:
        try:
            with entry.reading("zh", Choices(text_only=True)) as reading:
                texts = {(r.id, r.text) for r in islice(reading.records(), 200) if r.id}
        except UnreadableFileError:
            continue
        if reading.format != "doccano" or seen & texts:
            return reading.format == "doccano"
        seen |= texts
    return False


@contextmanager
def _extracted(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    limits.check_size(member.file_size, limits.MAX_MEGABYTES)
    with SpooledTemporaryFile(2**22) as copy:
        with office.damage_as(_DAMAGED), archive.open(member) as packed:
            shutil.copyfileobj(packed, copy)
        yield cast(BinaryIO, copy)
