"""What a person may have to say about a file before it can be read."""

from dataclasses import dataclass
from typing import Literal

from extraction.formats.problems import UnreadableFileError

Format = Literal[
    "text",
    "markdown",
    "docx",
    "pdf",
    "table",
    "jsonl",
    "doccano",
    "opennre",
    "label-studio",
    "duie",
    "brat",
    "facts",
    "aliases",
]


@dataclass(frozen=True)
class Choices:
    format: Format | None = None  # None: recognised
    text_only: bool = False
    annotator: str = ""  # whose finished work the file is
    text_column: str = ""  # a table's header, or a key of JSON records
    # Any table as facts. The types and the relation also stand in for a column that is missing.
    head_column: str = ""
    tail_column: str = ""
    head_type: str = ""
    tail_type: str = ""
    relation: str = ""


class ColumnNeededError(UnreadableFileError):
    """The file is sound, but someone has to say which part of it to read."""
