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
from extraction.formats.offsets import utf16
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
_BROKEN_WORD = re.compile(rf"\b([A-Za-z]*){_HYPHEN}([A-Za-z]*)")
_CHINESE = "[\u3001-\u303f\u4e00-\u9fff\uff01-\uff5e]"
_SPACE_BY_CHINESE = re.compile(f"(?<={_CHINESE}) (?=\\S)|(?<=\\S) (?={_CHINESE})")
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
    letters = _Letters(page.get_textpage())
    _, foot, _, head = page.get_bbox()
    start = 0
    for number, line in enumerate(letters.text.split("\r\n"), 1):
        end = start + len(line.rstrip())
        if line.strip():
            # After a hyphen, the last part is the line that may be full.
            left, bottom, _, top = letters.box(
                end - len(line.rpartition(_HYPHEN)[2].strip() or "-")
            )
            right, height = letters.box(end - 1)[2], (bottom - foot) / max(head - foot, 1)
            text = letters.as_typed(start, end).strip()
            yield _Line(text, page_number, number, left, right, top - bottom, height)
        start += len(line) + 2


class _Letters:
    """A page's text, and where each of its characters is drawn."""

    def __init__(self, text_page: Any) -> None:
        self._page = text_page
        self.text: str = text_page.get_text_range(errors="surrogatepass")
        self._unit = utf16(self.text).unit

    def box(self, at: int) -> tuple[float, float, float, float]:
        left, bottom, right, top = self._page.get_charbox(self._index(at), loose=True)
        return left, bottom, right, top

    def as_typed(self, start: int, end: int) -> str:
        """pdfium makes a space of any gap, but Chinese is set with gaps around Latin letters."""
        pieces = []
        for space in _SPACE_BY_CHINESE.finditer(self.text, start, end):
            at = space.start()
            if pypdfium2.raw.FPDFText_IsGenerated(self._page, self._index(at)) == 1:
                _, bottom, right, top = self.box(at - 1)
                is_mixed = self.text[at - 1].isascii() or self.text[at + 1].isascii()
                if self.box(at + 1)[0] - right < (top - bottom) * (0.5 if is_mixed else 0.15):
                    pieces.append(self.text[start:at])
                    start = at + 1
        return "".join(pieces) + self.text[start:end]

    def _index(self, at: int) -> int:
        return max(
            int(pypdfium2.raw.FPDFText_GetCharIndexFromTextIndex(self._page, self._unit(at))), 0
        )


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
    whole = (_BROKEN_WORD.sub(" ", line.text).lower() for line in lines)
    words = {word for text in whole for word in re.findall("[a-z]+", text)}
    for index, line in enumerate(lines):
        joint = "\n"
        if index and _was_wrapped(lines[index - 1], line, lines[max(index - 12, 0) : index + 12]):
            joint = joint_between(lines[index - 1].text, line.text)
        yield Block(_cleaned(line.text, words), line.number, line.page, joint=joint)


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


def _cleaned(text: str, words: set[str]) -> str:
    def mended(broken: re.Match[str]) -> str:
        """The document's other words tell a compound from a word that was broken."""
        first, second = broken[1].lower(), broken[2]
        is_compound = first + second not in words and {first, second} <= words
        keeps_hyphen = is_compound or not (broken[1][-1:].islower() and second.islower())
        return f"{broken[1]}{'-' * keeps_hyphen}{second}"

    text = _LOOK_ALIKE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return _CONTROL.sub("\ufffd", _BROKEN_WORD.sub(mended, text).replace(_HYPHEN, "-"))
