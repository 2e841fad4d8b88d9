"""Where sentences end, in Chinese and in English."""

import re

Span = tuple[int, int]

LIST_ITEM = re.compile(
    r"[(（]?(?:\d{1,2}|[一二三四五六七八九十]{1,3}|[a-z])(?:[)）、]|[.．](?![\da-z]))|[①-⑳•·●■]|[-*]\s"
)

_CLOSERS = "”’」』）》】)\"'"
_STOPS = "。！？!?"
_ENCLOSED = "|".join(
    rf"{opener}[^{opener}{closer}\r\n]{{0,200}}{closer}"
    for opener, closer in zip("“「『（《", "”」』）》", strict=True)
)
# A full stop after one of these ends no sentence,
_TITLES = r"e\.g|i\.e|vs|cf|Mr|Mrs|Ms|Dr|Prof|St|Mt|Messrs|[Aa]pprox|incl|esp|viz|resp"
# nor after one of these if a number follows, or a name that is no ordinary first word.
_SHORT_FORMS = (
    r"[A-Z]|[Nn]os?|Figs?|fig|Eqs?|Refs?|Vol|vol|Art|Sec|Ch|Tab|Rev|pp?|ca|[Mm]ax|[Mm]in|[Qq]ty|Dept|Dwg"
    r"|Co|Corp|Inc|Ltd|Mfg|Bros|Jr|Sr|etc|al|Ph\.D|[ap]\.m"
    r"|Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec"
)
_TITLE = re.compile(rf"(?<![A-Za-z])(?:{_TITLES})\Z")
_SHORT_FORM = re.compile(rf"(?<![A-Za-z\d°])(?:{_SHORT_FORMS})\Z")
_FIRST_WORD = re.compile(
    r"\s+(?:The|This|That|These|Those|There|Then|It|Its|They|Their|We|He|She|An|In|On|At|If|But"
    r"|When|After|However|Each|All|A(?= [a-z]))\b"
)
_CLAUSE_NUMBER = re.compile(r"(?:^|[。；;：:！？]|\.\s)\s*\d{1,3}(?:\.\d{1,2})*\Z", re.MULTILINE)
_GOES_ON = re.compile(r"[，,、；;。的]|[^，。！？\r\n]{1,8}[说道问答喊][。，]")
_CHINESE = "\u4e00-\u9fff"
_MARK = re.compile(
    rf"""(?=[{_STOPS}.\r\n“「『（《])
         (?: (?P<enclosed> {_ENCLOSED} )
           | (?: [。！？] | [!?] (?![A-Za-z\d=]) ) [{_STOPS}]* [{_CLOSERS}]*
           | (?P<dot> \. ) [{_CLOSERS}]* (?=\s+[^\sa-z])
           | \. (?<=[{_CHINESE}]\.) (?<![一二三四五六七八九十]\.) (?=[{_CHINESE}])
           | [\r\n]
         ) \s*""",
    re.VERBOSE,
)


def sentences(text: str) -> list[Span]:
    """Spans that tile the text. White space stays with the sentence before it."""
    ends = []
    start = len(text) - len(text.lstrip())
    for mark in _MARK.finditer(text, start):
        if mark.lastgroup is None or _ends_a_sentence(text, start, mark):
            start = mark.end()
            ends.append(start)
    if text and (not ends or ends[-1] < len(text)):
        ends.append(len(text))
    return list(zip([0, *ends], ends, strict=False))


def _ends_a_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    at = mark.start()
    if "\n" in mark[0] or "\r" in mark[0]:
        return True
    if enclosed := mark["enclosed"]:
        # Speech that is introduced or stands alone, and not a phrase quoted inside a sentence.
        stands_apart = at == start or (enclosed[0] in "“「『" and text[at - 1] in "：:，, ")
        is_whole = enclosed.rstrip(_CLOSERS)[-1] in _STOPS + ".…" and enclosed[0] != "《"
        ends_plainly = enclosed[0] != "（" and enclosed.rstrip(_CLOSERS)[-1] == "。"
        goes_on = _GOES_ON.match(text, mark.end()) or text[mark.end() : mark.end() + 1].islower()
        return is_whole and (stands_apart or ends_plainly) and not goes_on
    window = max(at - 16, 0)
    if _CLAUSE_NUMBER.search(text, window, at):
        return False
    if _SHORT_FORM.search(text, window, at):
        return bool(_FIRST_WORD.match(text, at + 1))
    return not _TITLE.search(text, window, at)


def quote(text: str, start: int, end: int) -> Span:
    """The whole sentences around a span, without the white space after them."""
    touched = [span for span in sentences(text) if span[0] < end and start < span[1]]
    return touched[0][0], len(text[: touched[-1][1]].rstrip())
