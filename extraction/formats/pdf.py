"""A PDF's text layer, with wrapped lines rejoined and running headers left out."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any, BinaryIO, NamedTuple

import pypdfium2

from extraction.formats import office
from extraction.formats.problems import Problem, UnreadableFileError, gettext_noop
from extraction.formats.record import Record, shortened
from extraction.formats.sections import Block, sections
from extraction.text.wrapping import could_go_on, joint_between

_PDFIUM = threading.Lock()  # it is not thread-safe
_MARGIN = 0.12  # of the page's height, at the top and at the bottom
_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(
    r"(?i)[-—–]?(?:第|page)?\d{1,4}页?(?:[,，/]?(?:共|of|/)\d{1,4}页?)?[-—–]?"
)
# Fonts map some characters to look-alikes: Kangxi radicals, and ligatures.
_LOOK_ALIKE = re.compile("[\u2f00-\u2fd5\ufb00-\ufb06]")
_UNMAPPED = re.compile("[\0-\x08\x0e-\x1f\ud800-\uf8ff\ufffd]")
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff]")
# pdfium joins a line that ends in a hyphen to the next, and leaves this mark for the hyphen.
_HYPHEN = "\ufffe"
_SYLLABLE_BREAK = re.compile(f"(?<=[a-z]){_HYPHEN}(?=[a-z])")
_UNSPACED = re.compile(r"(?<=[\u4e00-\u9fff，。、；：]) (?=[\u4e00-\u9fff，。、；：])")
_DAMAGED = gettext_noop("The PDF cannot be opened (%(detail)s). Save it again, with no password.")


class _Line(NamedTuple):
    text: str
    page: int
    number: int  # on its page
    left: float
    right: float
    size: float  # of its type
    height: float  # above the foot of the page, as a share of the page


def read(file: BinaryIO) -> Iterator[Record]:
    lines: list[_Line] = []
    pictured = []
    with _PDFIUM, office.damage_as(_DAMAGED), closing(pypdfium2.PdfDocument(file.read())) as pdf:
        count = len(pdf)
        for number, page in enumerate(pdf, 1):
            with closing(page):
                lines += _lines_of(page, number)
                if any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    pictured.append(number)
    running = _running(lines, count)
    body = [line for line in lines if line not in running]
    text = "".join(line.text for line in body)
    if len(_UNMAPPED.findall(text)) >= len(text) / 3:
        template = gettext_noop(
            "This PDF has no readable text layer: it is probably a scan. Run text recognition "
            "(OCR) on it, as in WPS or Acrobat, and import the result."
        )
        raise UnreadableFileError(0, template)

    scan = gettext_noop("Page %(page)s is a picture with no text layer. It needs OCR.")
    scanned = sorted(set(pictured) - {line.page for line in body})
    problems = [Problem(0, scan, {"page": number}, "text") for number in scanned]
    dropped = gettext_noop("A running header or footer, left out of the text.")
    examples = {_NUMBER.sub("", line.text): line.text for line in sorted(running, reverse=True)}
    problems += [Problem(0, dropped, {}, "note", shortened(text)) for text in examples.values()]
    for record in sections(_blocks(body)):
        record.problems, problems = problems, []
        yield record


def _lines_of(page: Any, page_number: int) -> Iterator[_Line]:
    text_page = page.get_textpage()
    _, foot, _, head = page.get_bbox()
    unit = 0  # pdfium counts in UTF-16

    def box(at: int) -> tuple[float, float, float, float]:
        index = pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(text_page, at)
        return text_page.get_charbox(max(index, 0), loose=True)  # type: ignore[no-any-return]

    def units(text: str) -> int:
        return len(text.encode("utf-16-le", "surrogatepass")) // 2

    for number, line in enumerate(
        text_page.get_text_range(errors="surrogatepass").split("\r\n"), 1
    ):
        if text := line.strip():
            # After a hyphen, the last part is the line that may be full.
            first = unit + units(line) - units(line.rpartition(_HYPHEN)[2].lstrip() or text)
            left, bottom, _, top = box(first)
            right = box(unit + units(line.rstrip()) - 1)[2]
            height = (bottom - foot) / max(head - foot, 1)
            yield _Line(text, page_number, number, left, right, top - bottom, height)
        unit += units(line) + 2


def _running(lines: list[_Line], pages: int) -> set[_Line]:
    """Lines in the margins that recur at one height, but for a number that follows the page's."""
    marginal = [line for line in lines if not _MARGIN < line.height < 1 - _MARGIN]
    seen = Counter(key for key, _ in {(k, line.page) for line in marginal for k in _keys(line)})
    least = 2 if pages <= 5 else 3
    last: dict[int, float] = {}
    for line in lines:
        last[line.page] = min(last.get(line.page, 1), line.height)
    return {
        line
        for line in marginal
        if any(seen[key] >= least for key in _keys(line))
        or (line.height == last[line.page] and _PAGE_NUMBER.fullmatch("".join(line.text.split())))
    }


def _keys(line: _Line) -> Iterator[object]:
    text, height = "".join(line.text.split())[:200], round(line.height * 100)
    yield height, text
    for number in _NUMBER.finditer(text):
        yield height, text[: number.start()], int(number[0]) - line.page, text[number.end() :]


def _blocks(lines: list[_Line]) -> Iterator[Block]:
    for index, line in enumerate(lines):
        joint = "\n"
        if index and _was_wrapped(lines[index - 1], line, lines[max(index - 12, 0) : index + 12]):
            joint = joint_between(lines[index - 1].text, line.text)
        yield Block(_cleaned(line.text), line.number, line.page, joint=joint)


def _was_wrapped(line: _Line, following: _Line, around: list[_Line]) -> bool:
    """Whether the first word that follows would not have fitted into the line's column."""
    if not could_go_on(line.text, following.text):
        return False
    # A Latin letter's box is lower than a Chinese character's in the same type.
    if not 0.6 < following.size / max(line.size, 1) < 1.6:
        return False
    edges = sorted(other.right for other in around if abs(other.left - line.left) < 4 * line.size)
    # The second widest, since a title may run over two columns.
    edge = edges[-2] if len(edges) > 4 else max(edges, default=line.right)
    word = re.match(r"[!-~]*", following.text)
    needed = (len(word[0] if word else "") * 0.6 + 2) * line.size
    return line.right + needed > edge and line.right - line.left > 8 * line.size


def _cleaned(text: str) -> str:
    text = _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _CONTROL.sub("\ufffd", _SYLLABLE_BREAK.sub("", text).replace(_HYPHEN, "-"))
    # Justified Chinese comes with a space between every two characters.
    unspaced, spaces = _UNSPACED.subn("", text)
    return unspaced if spaces > len(text) / 4 else text
