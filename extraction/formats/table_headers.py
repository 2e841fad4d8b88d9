"""What a table holds, by its header: facts, names with their aliases, or texts."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from extraction.formats.choices import Choices, Format
from extraction.text.names import fold

_SPELLINGS = {
    "head": ("head", "headentity", "subject", "头实体", "主体"),
    "relation": ("relation", "predicate", "关系", "关系类型"),
    "tail": ("tail", "tailentity", "object", "尾实体", "客体"),
    "head_type": ("headtype", "subjecttype", "头实体类型", "主体类型"),
    "tail_type": ("tailtype", "objecttype", "尾实体类型", "客体类型"),
    "name": ("name", "entity", "名称", "实体", "实体名称", "标准名称", "全称"),
    "type": ("type", "entitytype", "类型", "实体类型"),
    "alias": ("alias", "aliases", "synonym", "synonyms", "别名", "别称", "简称", "同义词"),
    "text": ("text", "sentence", "content", "文本", "正文", "内容", "句子"),
    "id": ("id", "编号"),
}
_ROLES = {spelling: role for role, spellings in _SPELLINGS.items() for spelling in spellings}
# The columns that each kind of table needs, and then those that it may have.
_KINDS: dict[Format, tuple[set[str], set[str]]] = {
    "facts": ({"head", "relation", "tail"}, {"head_type", "tail_type"}),
    "aliases": ({"name", "alias"}, {"type"}),
    "table": ({"text"}, {"id"}),
}
FORMATS = tuple(_KINDS)
_POSITION = re.compile(r"#([1-9]\d{0,3})")


class Header(NamedTuple):
    format: Format
    roles: list[str]  # of each column; "" where it is not read


def header_in(cells: list[str], choices: Choices) -> Header | None:
    keys = [_key(cell) for cell in cells]
    usual = [_ROLES.get(key, "alias" if _ROLES.get(key[:-1]) == "alias" else "") for key in keys]
    for kind, chosen in _wanted(choices):
        needed, optional = _KINDS[kind]
        if choices.relation and kind == "facts":
            # With a chosen pair of columns, the chosen relation holds for every row.
            needed, optional = needed - {"relation"}, set() if chosen else {*optional, "relation"}
        read = (needed | optional) - set(chosen.values())
        roles = [
            chosen.get(key, role if role in read else "")
            for key, role in zip(keys, usual, strict=True)
        ]
        if needed <= set(roles):
            return Header(kind, roles)
    return None


def by_position(choices: Choices) -> Header | None:
    """For a table with no header, whose columns are chosen as #1, #2 and so on."""
    for kind, chosen in _wanted(choices):
        numbers = {
            int(found[1]): role
            for key, role in chosen.items()
            if (found := _POSITION.fullmatch(key))
        }
        if numbers and len(numbers) == len(chosen):
            return Header(kind, [numbers.get(n, "") for n in range(1, max(numbers) + 1)])
    return None


def _wanted(choices: Choices) -> Iterable[tuple[Format, dict[str, str]]]:
    """The kinds of table to look for, each with the roles of the columns that were chosen."""
    kinds: list[Format] = [choices.format] if choices.format else list(_KINDS)
    if "facts" in kinds and choices.head_column and choices.tail_column:
        yield "facts", {_key(choices.head_column): "head", _key(choices.tail_column): "tail"}
    if "table" in kinds and choices.text_column:
        yield "table", {_key(choices.text_column): "text"}
    if not (choices.head_column or choices.tail_column or choices.text_column):
        yield from ((kind, {}) for kind in kinds if kind == "table" or not choices.text_only)


def _key(cell: str) -> str:
    return fold(cell[:200]).replace("_", "").replace("-", "")
