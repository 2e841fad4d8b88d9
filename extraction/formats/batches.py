"""Folders and ZIPs as the files inside them. One that cannot be read does not stop the others."""

import io
import re
import shutil
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path, PurePosixPath
from tempfile import SpooledTemporaryFile
from typing import BinaryIO, cast

from extraction.formats import decoding, limits, office, opennre
from extraction.formats.choices import Choices
from extraction.formats.problems import UnreadableFileError, gettext_noop
from extraction.formats.reading import Reading
from extraction.types import Language

Opener = Callable[[], AbstractContextManager[BinaryIO]]

# What systems and tools leave beside the data.
_LITTER = re.compile(
    r"(?i)(?:^|/)(?:\.[^./]|~\$|__MACOSX/|(?:thumbs\.db|desktop\.ini"
    rf"|(?:annotation|visual|tools|kb_shortcuts)\.conf|\w*{re.escape(opennre.CLASSES_FILE)})$)"
)
_DAMAGED = gettext_noop("The ZIP cannot be opened (%(detail)s). Pack it again, with no password.")
_UTF8_NAME = 0x800
_BUNDLE = b"tripleloom: files chosen together"


@dataclass(frozen=True)
class Entry:
    """A file to read. Inside a ZIP, it can be opened only until the next one is asked for."""

    name: str
    open: Opener
    size: int = 0
    standoff: "Entry | None" = None  # brat's .ann
    person: str = ""  # in doccano's ZIP, whose file it is
    share: tuple[float, float] = (0, 1)  # from where to where in the whole batch
    is_bundle: bool = False

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @contextmanager
    def reading(self, language: Language, choices: Choices) -> Iterator[Reading]:
        with ExitStack() as stack:
            standoff = None
            if self.standoff:
                standoff = stack.enter_context(self.standoff.open()), self.standoff.name
            yield Reading(stack.enter_context(self.open()), self.name, language, choices, standoff)


def in_file(file: BinaryIO, name: str) -> Iterator[Entry]:
    file.seek(max(file.seek(0, io.SEEK_END) - len(_BUNDLE), 0))
    entry = Entry(_printable(name), lambda: nullcontext(file), is_bundle=file.read() == _BUNDLE)
    return _unpacked([entry], None, 0, (0, 1))


def in_paths(paths: Iterable[Path]) -> Iterator[Entry]:
    """A folder's files are named from that folder on."""
    names: dict[Path, str] = {}
    for path in paths:
        if not path.is_dir():
            other = path.with_suffix(".ann" if path.suffix == ".txt" else ".txt")
            paired = path.suffix in (".txt", ".ann") and other.is_file()
            names |= {file: file.name for file in ([path, other] if paired else [path])}
            continue
        inside = {file: file.relative_to(path).as_posix() for file in sorted(path.rglob("*"))}
        inside = {f: name for f, name in inside.items() if f.is_file() and not _LITTER.search(name)}
        names |= inside or {path: path.name}
    entries = [
        Entry(_printable(name), partial(_opened, path), path.stat().st_size)
        for path, name in names.items()
    ]
    return _unpacked(entries, None, 0, (0, 1))


def bundle(files: Iterable[tuple[str, BinaryIO]], target: BinaryIO) -> None:
    """Files that were chosen together, as one file that reads like their folder."""
    with zipfile.ZipFile(target, "w") as archive:
        archive.comment = _BUNDLE
        for number, (name, file) in enumerate(files):
            with archive.open(f"{number}/{name}", "w", force_zip64=True) as member:
                shutil.copyfileobj(file, member)


def name_of(names: list[str]) -> str:
    """For several files together."""
    return _printable(names[0]) + (f" (+{len(names) - 1})" if len(names) > 1 else "")


def person_named_by(entry: Entry) -> str:
    return re.sub(r"[^\w.@+-]+", "_", entry.path.stem)


@dataclass
class _Allowance:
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


def _unpacked(
    entries: list[Entry], allowance: _Allowance | None, depth: int, share: tuple[float, float]
) -> Iterator[Entry]:
    entries = _paired(entries)
    step = (share[1] - share[0]) / sum(entry.size + 1 for entry in entries)
    reached = share[0]
    for entry in entries:
        entry = replace(entry, share=(reached, reached + step * (entry.size + 1)))
        reached = entry.share[1]
        if entry.path.suffix.lower() != ".zip" and not entry.is_bundle:
            yield entry
            continue
        with ExitStack() as stack:
            spent = allowance or _Allowance()
            try:
                inside = _members(entry, stack.enter_context(entry.open()), spent, depth)
            except UnreadableFileError as error:
                yield replace(entry, open=partial(_fail, error))
            else:
                yield from _unpacked(inside, spent, depth + (not entry.is_bundle), entry.share)


def _members(entry: Entry, file: BinaryIO, allowance: _Allowance, depth: int) -> list[Entry]:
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
        name = _printable(member.filename.replace("\\", "/"))
        name = name.partition("/")[2] if is_bundle else name
        if name and not name.endswith("/") and not _LITTER.search(name):
            whole_name = f"{entry.name}/{name}" if depth else name
            entries.append(
                Entry(whole_name, partial(_extracted, archive, member), member.file_size)
            )
    if not entries:
        raise _empty()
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


def _paired(entries: list[Entry]) -> list[Entry]:
    """Each X.ann goes with the X.txt of its name. A name may be there twice, from two folders."""
    waiting: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.path.suffix.lower() == ".ann":
            waiting.setdefault(entry.name[:-4], []).append(entry)
    found = []
    for entry in entries:
        suffix = entry.path.suffix.lower()
        if suffix == ".txt" and waiting.get(entry.name[:-4]):
            found.append(replace(entry, standoff=waiting[entry.name[:-4]].pop(0)))
        elif suffix != ".ann":
            found.append(entry)
    return found + [alone for rest in waiting.values() for alone in rest]


@contextmanager
def _extracted(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[BinaryIO]:
    limits.check_size(member.file_size, limits.MAX_MEGABYTES)
    with SpooledTemporaryFile(2**22) as copy:
        with office.damage_as(_DAMAGED), archive.open(member) as packed:
            shutil.copyfileobj(packed, copy)
        yield cast(BinaryIO, copy)


def _opened(path: Path) -> BinaryIO:
    if path.is_dir():
        raise _empty()
    try:
        return path.open("rb")
    except OSError as error:
        template = gettext_noop("The file cannot be opened (%(detail)s).")
        raise UnreadableFileError(0, template, detail=error.strerror) from error


def _fail(error: UnreadableFileError) -> BinaryIO:
    raise error


def _empty() -> UnreadableFileError:
    return UnreadableFileError(0, gettext_noop("It holds no files."))


def _printable(name: str) -> str:
    return "".join(
        character if character.isprintable() or character == "\u3000" else "_" for character in name
    )
