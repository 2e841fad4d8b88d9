"""Names that are probably spellings of one thing. A person decides."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import combinations

from extraction.text.names import fold

_LEGAL_FORM = re.compile(
    r"(?<=..)(?:股份|有限|责任|集团|公司)+$"
    r"|(?:[\s,]+(?:co|company|corp|corporation|group|inc|limited|llc|ltd|gmbh|plc)\.?)+$",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\s*[(（][^()（）]*[)）]")
_NO_LETTER = re.compile(r"[\W_]|(?<=.)的(?=.)")
# Names that differ in one of these mean different things, however alike they look.
_TELLING = re.compile(r"\d+|[一二三四五六七八九十前后左右上下内外高低大小主副正负进出不无非未]")
_CROWD = 12  # more names than this with one likeness are a family of things, not spellings


class Likeness(IntEnum):
    """The surest first."""

    FORM = 0  # punctuation, accents, a plural, a legal form, or an aside in brackets
    SHORT = 1  # initials, or a company's short name
    SLIP = 2  # one character, or their order


def alike(names: Sequence[str]) -> dict[tuple[int, int], Likeness]:
    """By pairs of indexes. Each name is filed under a few keys, so the time is linear."""
    cores = [_core(name) for name in names]
    by_core, by_key = defaultdict(list), defaultdict(list)
    for index, core in enumerate(cores):
        by_core[core].append(index)
        for key in _shared_keys(core):
            by_key[key].append(index)
    telling = [_TELLING.findall(fold(_ASIDE.sub("", name))) for name in names]
    pairs: dict[tuple[int, int], Likeness] = {}

    def note(first: int, second: int, likeness: Likeness) -> None:
        if first != second and (likeness == Likeness.SHORT or telling[first] == telling[second]):
            pair = min(first, second), max(first, second)
            pairs[pair] = min(likeness, pairs.get(pair, likeness))

    for likeness, groups in ((Likeness.FORM, by_core), (Likeness.SLIP, by_key)):
        for group in groups.values():
            for first, second in combinations(group if len(group) <= _CROWD else (), 2):
                if _asides(names[first]) == _asides(names[second]):
                    note(first, second, likeness)
    for index, name in enumerate(names):
        for likeness, shorter in _shorter_forms(name, cores[index]):
            for other in by_core.get(shorter, ())[:_CROWD]:
                note(index, other, likeness)
    return pairs


def _core(name: str) -> str:
    core = _NO_LETTER.sub("", fold(_LEGAL_FORM.sub("", name))) or fold(name)
    return re.sub(r"(?<=[a-z]{2}[a-rt-z])s$", "", core)


def _asides(name: str) -> list[str]:
    return _TELLING.findall(fold("".join(_ASIDE.findall(name))))


def _shared_keys(core: str) -> set[str]:
    """A wrong letter is a slip. A different Chinese character is a different word."""
    if not core.isascii():
        return {"".join(sorted(core))} if len(core) >= 3 else set()
    return (
        {core[0] + rest for rest in _without_one(core[1:])} | {core}
        if 7 <= len(core) <= 40
        else set()
    )


def _shorter_forms(name: str, core: str) -> Iterator[tuple[Likeness, str]]:
    if _ASIDE.search(name):
        yield Likeness.FORM, _core(_ASIDE.sub("", name))
    if name.endswith((")", "）")):
        yield from ((Likeness.SHORT, _core(aside)) for aside in _ASIDE.findall(name)[-1:])
    words = re.findall(r"[a-z]+", name.casefold()) if name.isascii() else []
    initials = "".join(word[0] for word in words if word not in ("of", "and", "the", "for"))
    if len(initials) >= 3:
        yield Likeness.SHORT, initials
    if core.isascii():
        return
    if 4 <= len(core) <= 40:  # at either end, a character more makes it a part or a kind
        yield from ((Likeness.SLIP, core[0] + rest + core[-1]) for rest in _without_one(core[1:-1]))
    if _LEGAL_FORM.search(name) and len(core) <= 12:
        for size in (2, 3):
            yield from (
                (Likeness.SHORT, core[0] + "".join(rest)) for rest in combinations(core[1:], size)
            )


def _without_one(text: str) -> set[str]:
    return {text[:at] + text[at + 1 :] for at in range(len(text))}
