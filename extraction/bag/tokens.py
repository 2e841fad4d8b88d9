"""The candidates' sentences as rows of tokens, laid end to end."""

from array import array
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from extraction.bag.settings import BagSettings
from extraction.distant.arrays import Ints
from extraction.distant.candidates import Candidates
from extraction.distant.watch import Watch, unwatched, watched
from extraction.distant.words import characters, content_words, dictionary_words
from extraction.text.names import fold
from extraction.text.sentences import Span

UNKNOWN = 0  # the id of every token outside the vocabulary
PLACES_IN_WORD = 4  # whether a token begins its word, times whether it ends it
_LARGEST_VOCABULARY = 50_000


@dataclass(frozen=True)
class Tokens:
    vocabulary: Sequence[str]  # token id i is vocabulary[i - 1]
    ids: Ints  # [tokens]
    place_in_word: Ints  # [tokens]
    sentence_starts: Ints  # [sentences + 1]
    mention_first: Ints  # [mentions]
    mention_last: Ints  # [mentions], inclusive

    def in_vocabulary(self, vocabulary: Sequence[str]) -> "Tokens":
        ids = {token: index for index, token in enumerate(vocabulary, 1)}
        new_ids = np.array([UNKNOWN, *(ids.get(token, UNKNOWN) for token in self.vocabulary)])
        return replace(self, vocabulary=vocabulary, ids=new_ids.astype(np.int32)[self.ids])

    def without_rare(self) -> "Tokens":
        """A token seen once becomes unknown, which also teaches the model what unknown means."""
        counts = np.bincount(self.ids, minlength=len(self.vocabulary) + 1)[1:]
        commonest = np.argsort(-counts, kind="stable")[:_LARGEST_VOCABULARY]
        return self.in_vocabulary([self.vocabulary[i] for i in commonest if counts[i] > 1])


def tokenise(candidates: Candidates, settings: BagSettings, watch: Watch = unwatched) -> Tokens:
    sentences, mentions = candidates.sentences, candidates.mentions
    bounds = np.searchsorted(mentions.sentence, np.arange(len(sentences.start) + 1))
    vocabulary: dict[str, int] = {}

    @cache
    def id_of(token: str) -> int:
        return vocabulary.setdefault(fold(token), len(vocabulary) + 1)

    ids, places, firsts, lasts = array("i"), array("b"), array("i"), array("i")
    sentence_starts = [0]
    for sentence in watched(range(len(sentences.start)), watch):
        offset, rows = sentences.start[sentence], slice(*bounds[sentence : sentence + 2])
        text = candidates.texts[sentences.passage[sentence]][offset : sentences.end[sentence]]
        starts, ends = mentions.start[rows] - offset, mentions.end[rows] - offset
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        if settings.unit == "words":
            tokens = content_words(text, spans, settings.language)
        else:
            tokens = characters(text, spans)
        token_starts = [start for start, _ in tokens]
        firsts.extend(len(ids) + bisect_left(token_starts, start) for start, _ in spans)
        lasts.extend(len(ids) + bisect_left(token_starts, end) - 1 for _, end in spans)
        ids.extend([id_of(text[start:end]) for start, end in tokens])
        words = dictionary_words(text, settings.language) if settings.word_edges else []
        places.extend(_places_in_word(tokens, words))
        sentence_starts.append(len(ids))

    return Tokens(
        list(vocabulary),
        np.asarray(ids),
        np.asarray(places),
        np.asarray(sentence_starts),
        np.asarray(firsts),
        np.asarray(lasts),
    )


def _places_in_word(tokens: Sequence[Span], words: Sequence[Span]) -> list[int]:
    starts, ends = {start for start, _ in words}, {end for _, end in words}
    return [2 * (start in starts) + (end in ends) for start, end in tokens]
