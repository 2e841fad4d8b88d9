"""Folders and ZIPs as the files inside them. One that cannot be read does not stop the others."""

import io
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from extraction.formats.archives import BUNDLE, Allowance, entries_in
from extraction.formats.entries import LITTER, Entry, empty, printable
from extraction.formats.problems import UnreadableFileError, gettext_noop


def in_file(file: BinaryIO, name: str) -> Iterator[Entry]:
    file.seek(max(file.seek(0, io.SEEK_END) - len(BUNDLE), 0))
    entry = Entry(printable(name), lambda: nullcontext(file), is_bundle=file.read() == BUNDLE)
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
        inside = {f: name for f, name in inside.items() if f.is_file() and not LITTER.search(name)}
        names |= inside or {path: path.name}
    entries = [
        Entry(printable(name), partial(_opened, path), path.stat().st_size)
        for path, name in names.items()
    ]
    return _unpacked(entries, None, 0, (0, 1))


def name_of(names: list[str]) -> str:
    """For several files together."""
    return printable(names[0]) + (f" (+{len(names) - 1})" if len(names) > 1 else "")


def _unpacked(
    entries: list[Entry], allowance: Allowance | None, depth: int, share: tuple[float, float]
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
            spent = allowance or Allowance()
            try:
                inside = entries_in(entry, stack.enter_context(entry.open()), spent, depth)
            except UnreadableFileError as error:
                yield replace(entry, open=partial(_fail, error))
            else:
                yield from _unpacked(inside, spent, depth + (not entry.is_bundle), entry.share)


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


def _opened(path: Path) -> BinaryIO:
    if path.is_dir():
        raise empty()
    try:
        return path.open("rb")
    except OSError as error:
        template = gettext_noop("The file cannot be opened (%(detail)s).")
        raise UnreadableFileError(0, template, detail=error.strerror) from error


def _fail(error: UnreadableFileError) -> BinaryIO:
    raise error
