"""Cutting a text into passages: a few whole sentences each."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise

from extraction.text.sentences import LIST_ITEM, Span, sentences
from extraction.types import Language

TARGET_LENGTH: dict[Language, int] = {"zh": 200, "en": 600}
# A list with its lead-in, or a single sentence, is cut only past this many targets.
_STRETCH = 3
LONGEST_PASSAGE = 5000  # even where labels overlap all the way

_ARTICLE = re.compile(
    r"(?m)^[ \u3000]*(第[〇零一二三四五六七八九十百千\d]+条|(?:Article|Section) \d)"
)
_PAUSES = [re.compile(pattern) for pattern in (r"(?s).*[；;]\s*", r"(?s).*[，,、]\s*", r"(?s).*\s")]


def fits_one_passage(text: str, language: Language) -> bool:
    return len(text) <= TARGET_LENGTH[language] * 5 // 4


def passages(text: str, language: Language, keep_whole: Iterable[Span] = ()) -> list[Span]:
    """Spans that tile the text. Only the longest passage ends inside a span of `keep_whole`."""
    target = TARGET_LENGTH[language]
    if fits_one_passage(text, language):
        return [(0, len(text))]
    ends = _outside(
        _possible_cuts(text, target * _STRETCH), [*keep_whole, *_articles(text, target)]
    )
    cuts, last_mark = [0], len(text.rstrip())
    for end, following in zip(ends, [*ends[1:], len(text)], strict=False):
        nearer_with_following = following - cuts[-1] - target < target - (end - cuts[-1])
        leaves_a_scrap = last_mark - end < target // 4
        if not nearer_with_following and not leaves_a_scrap and not text[cuts[-1] : end].isspace():
            cuts.append(end)
    spans = zip(cuts, [*cuts[1:], len(text)], strict=True)
    return [piece for span in spans for piece in _within_limit(text, *span)]


def _articles(text: str, target: int) -> list[Span]:
    """Those of a law or a contract that are short enough to stay in one piece."""
    starts = [head.start(1) for head in _ARTICLE.finditer(text)]
    spans = pairwise([*starts, len(text)])
    return [(start, end) for start, end in spans if end - start <= 2 * target]


def _within_limit(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > LONGEST_PASSAGE:
        limit = start + LONGEST_PASSAGE
        cut = start + sentences(text[start:limit])[-1][0]
        cut = cut if cut > start else limit
        yield start, cut
        start = cut
    yield start, end


def _possible_cuts(text: str, longest: int) -> Iterator[int]:
    last_cut = 0
    in_list = announces_list = False
    for start, end in sentences(text):
        starts_line = text[start - 1 : start] in ("\n", "\r")
        is_item = LIST_ITEM.match(text, start) is not None
        in_list = announces_list or (in_list and (is_item or not starts_line))
        if start and (not in_list or end - last_cut > longest):
            last_cut = start
            yield start
        while end - last_cut > longest:
            last_cut = _last_pause(text, last_cut, last_cut + longest // _STRETCH)
            yield last_cut
        announces_list = text[start:end].rstrip().endswith((":", "："))


def _last_pause(text: str, start: int, limit: int) -> int:
    pauses = (pattern.match(text, start, limit) for pattern in _PAUSES)
    return next((pause.end() for pause in pauses if pause), limit)


def _outside(cuts: Iterable[int], spans: Iterable[Span]) -> list[int]:
    ordered = sorted(spans)
    reach = [0, *accumulate((end for _, end in ordered), max)]
    return [cut for cut in cuts if reach[bisect_left(ordered, (cut, 0))] <= cut]
