"""What a labelling found, kept so that the next one matches only what has changed."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import BinaryIO, NamedTuple

import msgspec
import numpy as np
from ahocorasick_rs import AhoCorasick

from extraction.distant.arrays import Ints
from extraction.distant.candidates import Matches, Mentions, Sentences
from extraction.distant.finding import Find, find_matches
from extraction.distant.matching import Matcher
from extraction.distant.pairing import Reach
from extraction.distant.watch import Watch, part
from extraction.text.names import fold
from extraction.types import Entity, Example, Schema

_METHOD = 1  # raise it when the same text and names would give other matches
_GONE = -1


class _Rules(NamedTuple):
    method: int
    schema: Schema
    reach: Reach


@dataclass(frozen=True)
class Memory:
    rules: _Rules
    names: Sequence[Entity]
    digests: Ints  # [passages]
    matches: Matches
    matched: int = field(default=0, compare=False)  # passages that this labelling had to read

    def save(self, file: BinaryIO) -> None:
        entities, sentences, mentions, pairs = self.matches
        words = np.frombuffer(msgspec.json.encode((self.rules, self.names, entities)), np.uint8)
        np.savez(file, words, self.digests, sentences, mentions, pairs)

    @classmethod
    def load(cls, file: BinaryIO) -> "Memory":
        with np.load(file, allow_pickle=False) as arrays:
            words, digests, sentences, mentions, pairs = arrays.values()
        shape = tuple[_Rules, list[Entity], list[Entity]]
        rules, names, entities = msgspec.json.decode(words.tobytes(), type=shape)
        matches = Matches(entities, Sentences(*sentences), Mentions(*mentions), pairs)
        return cls(rules, names, digests, matches)


def match_again(
    corpus: Sequence[Example],
    matcher: Matcher,
    schema: Schema,
    reach: Reach,
    earlier: Memory | None,
    watch: Watch,
    find: Find = find_matches,
) -> Memory:
    """The same matches as reading everything would give."""
    rules = _Rules(_METHOD, schema, reach)
    digests = np.fromiter(map(_digest, corpus), np.int64, len(corpus))
    if earlier is None or earlier.rules != rules:
        matches = find(corpus, matcher, schema, reach, watch)
        return Memory(rules, matcher.entities, digests, matches, len(corpus))

    moved_to = _unchanged(corpus, digests, matcher, earlier)
    changed = np.setdiff1d(np.arange(len(corpus)), moved_to)
    fresh = find([corpus[n] for n in changed], matcher, schema, reach, part(watch, 0.2, 1))
    matches = _in_order(
        _joined(_renumbered(earlier.matches, moved_to), _renumbered(fresh, changed))
    )
    return Memory(rules, matcher.entities, digests, matches, len(changed))


def concatenated(parts: Sequence[Memory]) -> Matches:
    """The matches of a corpus that was read in consecutive parts."""
    ends = np.cumsum([len(each.digests) for each in parts])
    places = np.split(np.arange(ends[-1], dtype=np.int32), ends[:-1])
    return reduce(_joined, map(_renumbered, (each.matches for each in parts), places))


def _digest(example: Example) -> int:
    text, (mentions, triples), rejected, complete, _ = example
    if mentions or rejected or complete:
        text += f"\0{sorted(mentions)}{sorted(triples)}{sorted(rejected)}{complete}"
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _unchanged(corpus: Sequence[Example], digests: Ints, matcher: Matcher, earlier: Memory) -> Ints:
    """For each earlier passage its place now, unless it or a name in it is new or gone."""
    _, before, now = np.intersect1d(earlier.digests, digests, return_indices=True)
    moved_to = np.full(len(earlier.digests), _GONE)
    moved_to[before] = now
    if names := {entity.name for entity in set(earlier.names) ^ set(matcher.entities)}:
        find = AhoCorasick(list(names)).find_matches_as_indexes
        moved_to[before[[bool(find(fold(corpus[n].text))) for n in now]]] = _GONE
    return moved_to


def _renumbered(matches: Matches, passages: Ints) -> Matches:
    sentences = matches.sentences
    return matches._replace(sentences=sentences._replace(passage=passages[sentences.passage]))


def _joined(first: Matches, second: Matches) -> Matches:
    ids = {entity: number for number, entity in enumerate(first.entities)}
    entity = np.array([ids.setdefault(entity, len(ids)) for entity in second.entities], np.int32)
    mentions = second.mentions._replace(
        sentence=second.mentions.sentence + len(first.sentences.start),
        entity=entity[second.mentions.entity],
    )
    return Matches(
        list(ids),
        Sentences(*np.hstack([first.sentences, second.sentences]).astype(np.int32)),
        Mentions(*np.hstack([first.mentions, mentions])),
        np.hstack([first.pairs, second.pairs + len(first.mentions.start)]),
    )


def _in_order(matches: Matches) -> Matches:
    """By passage, and without whatever belongs to one that is gone."""
    entities, sentences, mentions, pairs = matches
    kept_sentences, sentence_rows = _sorted_by(sentences.passage)
    mentions = mentions._replace(sentence=sentence_rows[mentions.sentence])
    kept_mentions, mention_rows = _sorted_by(mentions.sentence)
    mentions = Mentions(*(column[kept_mentions] for column in mentions))
    used, entity = np.unique(mentions.entity, return_inverse=True)
    pairs = mention_rows[pairs]
    return Matches(
        [entities[number] for number in used],
        Sentences(*(column[kept_sentences] for column in sentences)),
        mentions._replace(entity=entity.astype(np.int32)),
        pairs[:, _sorted_by(pairs[0])[0]],
    )


def _sorted_by(owners: Ints) -> tuple[Ints, Ints]:
    """The rows to keep, in order, and the new number of every row."""
    kept = np.argsort(owners, kind="stable")[np.count_nonzero(owners == _GONE) :]
    numbers = np.full(len(owners), _GONE, np.int32)
    numbers[kept] = np.arange(len(kept))
    return kept, numbers
