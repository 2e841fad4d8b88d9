"""What is wrong with a file, in words that the app can translate."""

from typing import Literal, NamedTuple

from extraction.types import ExtractionError

# What was left out. A note loses nothing that the file counts as text or as a label.
Item = Literal["text", "mention", "triple", "row", "other", "note"]


def gettext_noop(message: str) -> str:
    """Marks a message for the translation catalogue."""
    return message


class Problem(NamedTuple):
    line: int  # 0 for the file as a whole
    template: str
    values: dict[str, object] = {}
    item: Item = "other"
    about: str = ""  # the item, spelled out
    file: str = ""  # where that is not the imported file as a whole: a sheet, or brat's .ann

    def __str__(self) -> str:
        return self.template % self.values


class UnreadableFileError(ExtractionError):
    def __init__(self, line: int, template: str, **values: object) -> None:
        self.problem = Problem(line, template, values)
        super().__init__(f"line {line}: {self.problem}" if line else str(self.problem))
