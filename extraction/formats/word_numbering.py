"""The numbers of Word's lists and headings. It stores none, and works them out as it draws."""

import re
from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from docx.oxml.ns import qn

from extraction.formats.word_xml import Element, setting

_LEVELS = range(9)
_REFERENCE = re.compile(r"%([1-9])")
_SPELLED = range(1, 1000)  # others are written in digits
_ROMAN = (
    "I II III IV V VI VII VIII IX",
    "X XX XXX XL L LX LXX LXXX XC",
    "C CC CCC CD D DC DCC DCCC CM",
)
_DIGITS = "〇一二三四五六七八九"


class _Level(NamedTuple):
    start: int
    starts_anew: bool  # whatever other lists have counted
    kind: str
    pattern: str  # as in "%1.%2"
    style: str | None  # whose paragraphs are on this level
    restarts_after: int  # any of this many outermost levels
    is_legal: bool  # it shows the outer levels in digits too


class Numbering:
    """To be asked about each paragraph once, in reading order."""

    def __init__(self, definitions: Element, styles: dict[str, Element]) -> None:
        self._styles = styles
        self._abstract = _by(definitions, "w:abstractNum", "w:abstractNumId")
        self._lists = _by(definitions, "w:num", "w:numId")
        # Lists with one definition count together, unless one says where it starts.
        self._counts: defaultdict[Element, dict[int, int]] = defaultdict(dict)
        self._levels: dict[str, dict[int, _Level]] = {}
        self._begun: set[tuple[str, int]] = set()

    def mark_of(self, paragraph: Element) -> str:
        """With the space after it. Nothing for a paragraph that is in no list."""
        styles = self._styles_of(paragraph)
        list_id, depth = (_first([paragraph, *styles], name) for name in ("w:numId", "w:ilvl"))
        if list_id not in self._lists or (definition := self._definition(list_id)) is None:
            return ""
        if list_id not in self._levels:
            self._levels[list_id] = _levels(definition, self._lists[list_id])
        levels = self._levels[list_id]
        names = [style.get(qn("w:styleId")) for style in styles]
        by_style = (index for index, level in levels.items() if level.style in names)
        if (index := int(depth) if depth else next(by_style, 0)) not in levels:
            return ""
        counts, level = self._counts[definition], levels[index]
        counts[index] = counts.get(index, level.start - 1) + 1
        if level.starts_anew and (list_id, index) not in self._begun:
            counts[index] = level.start
        self._begun.add((list_id, index))
        for other, each in levels.items():
            if other < index:
                counts.setdefault(other, each.start)
            elif index < min(other, each.restarts_after):
                counts.pop(other, None)
        if level.kind == "bullet":
            return "• "

        def number(reference: re.Match[str]) -> str:
            at = int(reference[1]) - 1
            kind = "decimal" if level.is_legal or at not in levels else levels[at].kind
            return spelled(counts[at], kind) if at in counts else ""

        mark = _REFERENCE.sub(number, level.pattern).strip()
        return f"{mark} " if mark and not mark.endswith(("、", "）", "．")) else mark

    def _styles_of(self, paragraph: Element) -> list[Element]:
        """Its own, and those that it is based on."""
        found: list[Element] = []
        style = self._styles.get(setting(paragraph, "w:pPr", "w:pStyle") or "")
        while style is not None and style not in found:
            found.append(style)
            style = self._styles.get(setting(style, "w:basedOn") or "")
        return found

    def _definition(self, list_id: str) -> Element | None:
        """One may only name a list style, which leads to the list that has the levels."""
        found = self._abstract.get(setting(self._lists[list_id], "w:abstractNumId") or "")
        style = None if found is None else self._styles.get(setting(found, "w:numStyleLink") or "")
        if style is not None and (linked := _first([style], "w:numId")) in self._lists:
            return self._abstract.get(setting(self._lists[linked], "w:abstractNumId") or "")
        return found


def spelled(number: int, kind: str) -> str:
    if kind == "none":
        return ""
    return _KINDS[kind](number) if kind in _KINDS and number in _SPELLED else str(number)


def _by(parent: Element, tag: str, key: str) -> dict[str, Element]:
    return {child.get(qn(key)): child for child in parent.findall(qn(tag))}


def _first(holders: list[Element], name: str) -> str:
    return next(filter(None, (setting(h, "w:pPr", "w:numPr", name) for h in holders)), "")


def _levels(definition: Element, listing: Element) -> dict[int, _Level]:
    """A list may replace its definition's levels, or only where they start."""
    found, starts = _by(definition, "w:lvl", "w:ilvl"), {}
    for key, override in _by(listing, "w:lvlOverride", "w:ilvl").items():
        if (own := override.find(qn("w:lvl"))) is not None:
            found[key] = own
        starts[key] = setting(override, "w:startOverride")
    return {n: _level(found[str(n)], n, starts.get(str(n))) for n in _LEVELS if str(n) in found}


def _level(element: Element, index: int, new_start: str | None) -> _Level:
    return _Level(
        int(new_start or setting(element, "w:start") or 0),
        bool(new_start),
        setting(element, "w:numFmt") or "decimal",
        (setting(element, "w:lvlText") or "")[:100],
        setting(element, "w:pStyle"),
        int(setting(element, "w:lvlRestart") or index),
        setting(element, "w:isLgl") not in (None, "0", "false", "off"),
    )


def _roman(number: int) -> str:
    digits = (int(digit) for digit in reversed(str(number)))
    parts = [["", *names.split()][digit] for names, digit in zip(_ROMAN, digits, strict=False)]
    return "".join(reversed(parts))


def _letters(number: int) -> str:
    """After Z comes AA, then BB."""
    repeats, letter = divmod(number - 1, 26)
    return chr(ord("A") + letter) * (repeats + 1)


def _chinese(number: int, digits: str = "零" + _DIGITS[1:], units: str = "十百") -> str:
    places = zip(f"{number:03}", (units[1], units[0], ""), strict=True)
    text = "".join(digits[int(d)] + (unit if d != "0" else "") for d, unit in places).strip("零")
    return text.removeprefix("一") if 10 <= number < 20 else text


def _in_order(signs: str) -> Callable[[int], str]:
    return lambda number: signs[number - 1 : number] or str(number)


def _digit_by_digit(digits: str) -> Callable[[int], str]:
    return lambda number: "".join(digits[int(digit)] for digit in str(number))


def _twenty_from(first: str) -> Callable[[int], str]:
    return _in_order("".join(chr(ord(first) + step) for step in range(20)))


_KINDS: dict[str, Callable[[int], str]] = {
    "decimalZero": "{:02}".format,
    "upperLetter": _letters,
    "lowerLetter": lambda number: _letters(number).lower(),
    "upperRoman": _roman,
    "lowerRoman": lambda number: _roman(number).lower(),
    **dict.fromkeys(("chineseCounting", "chineseCountingThousand", "japaneseCounting"), _chinese),
    **dict.fromkeys(("taiwaneseCounting", "taiwaneseCountingThousand"), _chinese),
    "chineseLegalSimplified": lambda number: _chinese(number, "零壹贰叁肆伍陆柒捌玖", "拾佰"),
    "ideographDigital": _digit_by_digit(_DIGITS),
    "decimalFullWidth": _digit_by_digit("０１２３４５６７８９"),
    "ideographTraditional": _in_order("甲乙丙丁戊己庚辛壬癸"),
    "ideographZodiac": _in_order("子丑寅卯辰巳午未申酉戌亥"),
    **dict.fromkeys(("decimalEnclosedCircle", "decimalEnclosedCircleChinese"), _twenty_from("①")),
    "decimalEnclosedParen": _twenty_from("⑴"),
    "decimalEnclosedFullstop": _twenty_from("⒈"),
}
