"""A Word document's paragraphs, tables, text boxes and footnotes, with its changes accepted."""

import re
from collections.abc import Iterator
from typing import Any, BinaryIO

import docx
from docx.oxml.ns import qn
from docx.oxml.parser import parse_xml

from extraction.formats import office
from extraction.formats.markdown import CELL_JOINT
from extraction.formats.problems import gettext_noop
from extraction.formats.sections import Block
from extraction.formats.typography import raised, symbol

Element = Any  # lxml's

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT, _BOX, _VALUE = (
    qn(f"w:{name}") for name in ("p", "tbl", "tr", "tc", "t", "txbxContent", "val")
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
_DAMAGED = gettext_noop(
    "The document cannot be opened (%(detail)s). In Word or WPS, save it as .docx with no password."
)


def blocks(file: BinaryIO) -> list[Block]:
    """A block's line is the number of its paragraph or table row."""
    with office.damage_as(_DAMAGED):
        archive = office.package(file)
        document = docx.Document(file)
        notes = {"word/footnotes.xml", "word/endnotes.xml"} & set(archive.namelist())
        parts = [document.element.body, *(parse_xml(archive.read(name)) for name in sorted(notes))]
        styles = {style.style_id: style for style in document.styles}
        found = [line for part in parts for line in _lines(part, styles) if line[0]]
    return [Block(text, number, 0, heads) for number, (text, heads) in enumerate(found, 1)]


def _lines(parent: Element, styles: dict[str, Any]) -> Iterator[tuple[str, bool]]:
    """Each with whether it is a heading."""
    for element in _outermost(parent, _PARAGRAPH, _TABLE):
        if element.tag == _TABLE:
            yield from ((row, False) for row in _rows(element, styles))
            continue
        text = _spelled(element).strip()
        style = styles.get(_setting(element, "w:pPr", "w:pStyle") or "")
        is_heading = style is not None and bool(_HEADING_STYLE.fullmatch(style.name or ""))
        # Word works a list's numbers out as it draws. A mark keeps the list with its lead-in.
        listed = _setting(element, "w:pPr", "w:numPr", "w:numId")
        if listed is None and style is not None:
            listed = _setting(style.element, "w:pPr", "w:numPr", "w:numId")
        is_item = text and not is_heading and listed not in (None, "0")
        yield f"• {text}" if is_item else text, is_heading
        for box in _outermost(element, _BOX):
            yield from _lines(box, styles)


def _spelled(element: Element) -> str:
    tag = element.tag
    if tag in (_TEXT, _FORMULA_TEXT):
        return str(element.text or "")
    if tag == _SYMBOL:
        return symbol(element.get(qn("w:font"), ""), int(element.get(qn("w:char"), "0"), 16))
    if tag in _CHARACTERS or tag in _UNSEEN or tag == _BOX:
        return _CHARACTERS.get(tag, "")
    text = "".join(map(_spelled, element))
    if tag == _RUN and _setting(element, "w:rPr", "w:vertAlign") == "superscript":
        return raised(text)
    if tag == _EXPONENT and text:
        return raised(text) if raised(text) != text else f"^({text})"
    return _AROUND.get(tag, "{}").format(text)


def _rows(table: Element, styles: dict[str, Any]) -> Iterator[str]:
    """A cell that is merged downwards holds for each of its rows."""
    above: dict[int, str] = {}
    for row in _outermost(table, _ROW):
        cells = []
        column = int(_setting(row, "w:trPr", "w:gridBefore") or 0)
        for cell in _outermost(row, _CELL):
            if _setting(cell, "w:tcPr", "w:vMerge") not in ("", "continue"):
                words = (word for text, _ in _lines(cell, styles) for word in text.split())
                above[column] = " ".join(words)
            cells.append(above.get(column, ""))
            column += int(_setting(cell, "w:tcPr", "w:gridSpan") or 1)
        yield CELL_JOINT.join(cells).strip() if any(cells) else ""


def _outermost(parent: Element, *tags: str) -> Iterator[Element]:
    """Through whatever wraps them: content controls, links, tracked insertions."""
    for child in parent:
        if child.tag in tags:
            yield child
        elif child.tag not in _UNSEEN:
            yield from _outermost(child, *tags)


def _setting(element: Element, *path: str) -> str | None:
    found = element.find("/".join(map(qn, path)))
    return None if found is None else str(found.get(_VALUE, ""))
