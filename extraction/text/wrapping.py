"""Rejoining lines that were broken only because they were full."""

import re
from unicodedata import east_asian_width

from extraction.text.sentences import LIST_ITEM

_ENDED = re.compile(r"[。！？：；:][”’」』）)]*$")
_CLAUSE = re.compile(
    r"第[\d零一二三四五六七八九十百千]+[条章节编]\s|\d+(?:\.\d+)+\s+[A-Z\u4e00-\u9fff]"
)


def width(line: str) -> int:
    """In columns, of which a Chinese character takes two."""
    return sum(1 + _is_wide(character) for character in line)


def could_go_on(line: str, following: str) -> bool:
    if not line or not following or (_ENDED.search(line[-5:]) and not following[0].islower()):
        return False
    # “压力为” and then “3.5 MPa” is no new clause.
    starts_clause = _CLAUSE.match(following) and (following[0] == "第" or line[-1] == ".")
    return not (LIST_ITEM.match(following) or starts_clause)


def joint_between(line: str, following: str) -> str:
    """Chinese breaks anywhere, and English at a space or after a hyphen."""
    tight = _is_wide(line[-1]) or _is_wide(following[0]) or (line[-1] == "-" and line[-2:] != " -")
    return "" if tight else " "


def _is_wide(character: str) -> bool:
    return east_asian_width(character) in "WF"
