"""Where sentences end, in Chinese and in English."""

import re

Span = tuple[int, int]

_CLOSERS = "”’」』）》】)\"'"
_ABBREVIATIONS = (
    "e.g",
    "i.e",
    "vs",
    "cf",
    "No",
    "Fig",
    "Eq",
    "Mr",
    "Mrs",
    "Ms",
    "Dr",
    "Prof",
    "St",
)
_NOT_ABBREVIATED = "".join(rf"(?<!\b{re.escape(word)}\.)" for word in _ABBREVIATIONS)
_NOT_NUMBERED = r"(?<!\b[A-Z]\.)(?<!^\d\.)(?<!^\d\d\.)"  # an initial, or a list item's number
_END = re.compile(
    rf"""(?: [。！？!?]+ [{_CLOSERS}]*
           | \. {_NOT_ABBREVIATED} {_NOT_NUMBERED} [{_CLOSERS}]* (?=\s+[^\sa-z])
           | [\r\n]
         ) \s*""",
    re.VERBOSE | re.MULTILINE,
)


def sentences(text: str) -> list[Span]:
    """Spans that tile the text. White space stays with the sentence before it."""
    first_mark = len(text) - len(text.lstrip())
    ends = [match.end() for match in _END.finditer(text, first_mark)]
    if text and (not ends or ends[-1] < len(text)):
        ends.append(len(text))
    return list(zip([0, *ends], ends, strict=False))


def quote(text: str, start: int, end: int) -> Span:
    """The whole sentences around a span, without the white space after them."""
    touched = [span for span in sentences(text) if span[0] < end and start < span[1]]
    return touched[0][0], len(text[: touched[-1][1]].rstrip())
