"""Markdown as the text that it shows."""

import html
import re
from collections.abc import Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from extraction.formats.sections import Block
from extraction.formats.typography import raised
from extraction.text.wrapping import could_go_on, joint_between, width

CELL_JOINT = " | "

# Chinese paragraphs are often indented, and that does not make them code.
_PARSER = MarkdownIt("commonmark").enable("table").disable("code")
_FRONT_MATTER = re.compile(r"---\n[\w-]+:(?:.*\n){1,50}?---\n")
_RAISED = re.compile(r"<sup>([^<>\n]{1,20})</sup>")
_NARROWEST_WRAPPING = 60  # columns; a shorter line was ended on purpose
# Anything else in angle brackets, such as <Enter>, is text.
_TAG = re.compile(
    r"<!--.{0,5000}?-->|</?(?P<name>a|b|br|center|div|em|font|h[1-6]|hr|i|img|li|ol|p|span|strong"
    r"|sub|sup|table|tbody|td|th|thead|tr|u|ul|html|body)(?:\s[^<>]*)?/?>",
    re.DOTALL | re.IGNORECASE,
)


def blocks(content: str) -> Iterator[Block]:
    content = _RAISED.sub(lambda found: raised(found[1]), content)
    if front := _FRONT_MATTER.match(content):
        content = "\n" * front[0].count("\n") + content[front.end() :]
    marker, line = "", 1
    cells: list[str] = []
    for before, token in pairwise([Token("", "", 0), *_PARSER.parse(content)]):
        line = token.map[0] + 1 if token.map else line
        if token.type == "list_item_open":
            marker = f"{token.info}{token.markup} " if token.info else "• "
        elif token.type == "tr_close":
            yield Block(CELL_JOINT.join(cells) if any(cells) else "", line)
            cells = []
        elif token.type == "fence":
            yield from _lines(token.content, line + 1)
        elif token.type == "html_block":
            yield from _lines(html.unescape(_TAG.sub(_instead_of_tag, token.content)), line)
        elif token.type == "inline" and before.type in ("th_open", "td_open"):
            cells.append(" ".join(_shown(token).split()))
        elif token.type == "inline" and before.type == "heading_open" and "\n" not in token.content:
            yield Block(_shown(token).strip(), line, is_heading=True)
        elif token.type == "inline":
            yield from _lines(marker + _shown(token), line)
            marker = ""


def _shown(inline: Token) -> str:
    pieces = [""]
    literal: list[bool] = []  # of each open emphasis: whether it is inside a word, as in 10*20*30
    for child in inline.children or ():
        if child.type.endswith("break"):
            pieces.append("\n")
        elif child.type == "em_open":
            last = next(filter(None, reversed(pieces)), " ")[-1]
            literal.append(last.isascii() and last.isalnum())
            pieces.append(child.markup * literal[-1])
        elif child.type == "em_close":
            pieces.append(child.markup * literal.pop())
        elif child.type == "html_inline":
            pieces.append(_TAG.sub(_instead_of_tag, child.content))
        elif child.type != "image":
            pieces.append(child.content)
    return "".join(pieces)


def _instead_of_tag(tag: re.Match[str]) -> str:
    name, closes = (tag["name"] or "").lower(), tag[0].startswith("</")
    if name in ("td", "th"):
        return CELL_JOINT * closes
    return " " if name == "br" else "\n" * (closes and name in ("tr", "p", "li", "div"))


def _lines(text: str, first: int) -> Iterator[Block]:
    before = ""
    for number, line in enumerate(text.split("\n"), first):
        line = line.removesuffix(CELL_JOINT).strip()
        wrapped = width(before) >= _NARROWEST_WRAPPING and could_go_on(before, line)
        yield Block(line, number, joint=joint_between(before, line) if wrapped else "\n")
        before = line
