"""Cuts a sentence into words or characters, never across the edge of a mention."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import pairwise

import jieba

from extraction.distant.stop_words import STOP_WORDS
from extraction.text.names import fold
from extraction.text.sentences import Span
from extraction.types import Language

# A run of Latin letters or of digits, in either width; else any one visible character.
_CHARACTER = re.compile(r"[A-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚ]+|\d+|\S")


@cache
def _jieba() -> jieba.Tokenizer:
    """Built by hand, since `initialize` logs and trusts a cache in the shared temp folder.

    No name is ever added to it, so all projects can share it.
    """
    tokenizer = jieba.Tokenizer()
    tokenizer.FREQ, tokenizer.total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    tokenizer.initialized = True
    return tokenizer


def dictionary_words(text: str, language: Language) -> list[Span]:
    """The words as the language has them, whatever the graph's names."""
    if language == "en":
        return characters(text)
    found = _jieba().tokenize(text, HMM=False)
    return [(start, end) for word, start, end in found if not word.isspace()]


def characters(text: str, mentions: Collection[Span] = ()) -> list[Span]:
    """Chinese characters, Latin words, numbers and marks."""
    return [
        match.span()
        for start, end in _pieces(text, mentions)
        for match in _CHARACTER.finditer(text, start, end)
    ]


def content_words(text: str, mentions: Collection[Span], language: Language) -> list[Span]:
    """Words without the stop words. A mention stays whole unless another lies inside it."""
    inside = {offset for start, end in mentions for offset in range(start, end)}
    words = []
    for start, end in _pieces(text, mentions):
        if start in inside:
            words.append((start, end))
            continue
        for first, past in dictionary_words(text[start:end], language):
            if fold(text[start + first : start + past]) not in STOP_WORDS:
                words.append((start + first, start + past))
    return words


def _pieces(text: str, mentions: Collection[Span]) -> Iterator[Span]:
    return pairwise(sorted({0, len(text), *(edge for span in mentions for edge in span)}))
