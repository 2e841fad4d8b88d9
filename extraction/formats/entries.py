"""One file of a batch, wherever it is kept."""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import BinaryIO

from extraction.formats import opennre
from extraction.formats.choices import Choices
from extraction.formats.problems import UnreadableFileError, gettext_noop
from extraction.formats.reading import Reading
from extraction.types import Language

Opener = Callable[[], AbstractContextManager[BinaryIO]]

# What systems and tools leave beside the data.
LITTER = re.compile(
    r"(?i)(?:^|/)(?:\.[^./]|~\$|__MACOSX/|(?:thumbs\.db|desktop\.ini"
    rf"|(?:annotation|visual|tools|kb_shortcuts)\.conf|\w*{re.escape(opennre.CLASSES_FILE)})$)"
)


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


def person_named_by(entry: Entry) -> str:
    return re.sub(r"[^\w.@+-]+", "_", entry.path.stem)


def empty() -> UnreadableFileError:
    return UnreadableFileError(0, gettext_noop("It holds no files."))


def printable(name: str) -> str:
    return "".join(
        character if character.isprintable() or character == "\u3000" else "_" for character in name
    )
