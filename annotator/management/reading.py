"""The flags that say how a file is read."""

from argparse import ArgumentTypeError
from typing import get_args

from django.core.management import CommandParser

from extraction.formats.choices import Format


def add_text_arguments(parser: CommandParser) -> None:
    parser.add_argument("--format", choices=get_args(Format), help="default: recognised")
    parser.add_argument(
        "--text-column",
        default="",
        metavar="NAME",
        help="of a table, or a key of JSON records; #2 is the second column if there is no header",
    )


def renaming(argument: str) -> tuple[str, str]:
    old, sign, new = argument.rpartition("=")
    if not sign:
        raise ArgumentTypeError("write it as OLD=NEW")
    return old.strip(), new.strip()
