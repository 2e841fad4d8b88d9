"""A Word document's paragraphs, tables, text boxes and footnotes, with its changes accepted."""

import re
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from extraction.formats import office
from extraction.formats.markdown import CELL_JOINT
from extraction.formats.problems import gettext_noop
from extraction.formats.sections import Block
from extraction.formats.typography import raised, symbol
from extraction.formats.word_numbering import Numbering
from extraction.formats.word_xml import Element, setting

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _BOX = (
    qn(f"w:{name}") for name in ("p", "tbl", "tr", "tc", "t", "txbxContent")
)
_RUN, _SYMBOL, _FORMULA_TEXT, _EXPONENT = map(qn, ("w:r", "w:sym", "m:t", "m:sup"))
_AROUND = {qn("m:num"): "({})/", qn("m:den"): "({})", qn("m:rad"): "√({})", qn("m:d"): "({})"}
_CHARACTERS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSEEN = {
    *(qn(f"w:{name}") for name in ("del", "moveFrom", "pPr", "rt")),
    # A text box is stored twice.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_HEADING_STYLE = re.compile(r"(?i)heading \d|title|标题 ?\d?")
_LISTS = "word/numbering.xml"
_DAMAGED = gettext_noop(
    "The document cannot be opened (%(detail)s). In Word or WPS, save it as .docx with no password."
)


class _Design(NamedTuple):
    headings: set[str]  # the ids of their styles
    numbering: Numbering


def blocks(file: BinaryIO) -> list[Block]:
    """A block's line is the number of its paragraph or table row."""
    with office.damage_as(_DAMAGED):
        archive = office.package(file)
        document = docx.Document(file)
        notes = {"word/footnotes.xml", "word/endnotes.xml"} & set(archive.namelist())
        parts = [document.element.body, *(parse_xml(archive.read(name)) for name in sorted(notes))]
        styles = {style.style_id: style.element for style in document.styles}
        headings = {s.style_id for s in document.styles if _HEADING_STYLE.fullmatch(s.name or "")}
        lists = archive.read(_LISTS) if _LISTS in archive.namelist() else b"<none/>"
        design = _Design(headings, Numbering(parse_xml(lists), styles))
        found = [line for part in parts for line in _lines(part, design) if line[0]]
    return [Block(text, number, 0, heads) for number, (text, heads) in enumerate(found, 1)]


def _lines(parent: Element, design: _Design) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a heading."""
    for element in _outermost(parent, _PARAGRAPH, _TABLE):
        if element.tag == _TABLE:
            yield from ((row, False) for row in _rows(element, design))
            continue
        text = _spelled(element).strip()
        is_gone = not text and setting(element, "w:pPr", "w:rPr", "w:del") is not None
        mark = "" if is_gone else design.numbering.mark_of(element)
        yield text and mark + text, setting(element, "w:pPr", "w:pStyle") in design.headings
        for box in _outermost(element, _BOX):
            yield from _lines(box, design)


def _spelled(element: Element) -> str:
    tag = element.tag
    if tag in (_TEXT, _FORMULA_TEXT):
        return str(element.text or "")
    if tag == _SYMBOL:
        return symbol(element.get(qn("w:font"), ""), int(element.get(qn("w:char"), "0"), 16))
    if tag in _CHARACTERS or tag in _UNSEEN or tag == _BOX:
        return _CHARACTERS.get(tag, "")
    text = "".join(map(_spelled, element))
    if tag == _RUN and setting(element, "w:rPr", "w:vertAlign") == "superscript":
        return raised(text)
    if tag == _EXPONENT and text:
        return raised(text) if raised(text) != text else f"^({text})"
    return _AROUND.get(tag, "{}").format(text)


def _rows(table: Element, design: _Design) -> Iterator[str]:
    """A cell that is merged downwards holds for each of its rows."""
    above: dict[int, str] = {}
    for row in _outermost(table, _ROW):
        cells = []
        column = int(setting(row, "w:trPr", "w:gridBefore") or 0)
        for cell in _outermost(row, _CELL):
            if setting(cell, "w:tcPr", "w:vMerge") not in ("", "continue"):
                words = (word for text, _ in _lines(cell, design) for word in text.split())
                above[column] = " ".join(words)
            cells.append(above.get(column, ""))
            column += int(setting(cell, "w:tcPr", "w:gridSpan") or 1)
        yield CELL_JOINT.join(cells).strip() if any(cells) else ""


def _outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """Through whatever wraps them: content controls, links, tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _outermost(child, *tags)
