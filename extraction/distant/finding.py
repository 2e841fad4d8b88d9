"""Finds each sentence's mentions, and the pairs of them that are worth asking about."""

from array import array
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from extraction.distant.arrays import Ints
from extraction.distant.candidates import Matches, Mentions, Sentences
from extraction.distant.matching import Matcher, entity_of
from extraction.distant.pairing import Reach, nearby_pairs
from extraction.distant.watch import Watch, unwatched, watched
from extraction.text.sentences import Span, sentences
from extraction.types import Entity, Example, Mention, Schema

Find = Callable[[Sequence[Example], Matcher, Schema, Reach, Watch], Matches]


def find_matches(
    corpus: Sequence[Example],
    matcher: Matcher,
    schema: Schema,
    reach: Reach,
    watch: Watch = unwatched,
) -> Matches:
    """Every nearby pair that the ontology allows, and every pair that a person judged."""
    legal = frozenset().union(*schema.pairs.values())
    type_ids = {name: index for index, name in enumerate(schema.entity_types)}
    entity_ids: dict[Entity, int] = {}
    sentence_rows, mention_rows, pair_rows = array("i"), array("i"), array("i")
    sentence_count = mention_count = 0

    for passage, example in enumerate(watched(corpus, watch)):
        for span, found in _mentions_by_sentence(example, matcher, reach):
            mentions = sorted(mention for mention in found if mention.type in type_ids)
            entities = [entity_of(mention, example.text) for mention in mentions]
            pairs = {*nearby_pairs(mentions, entities, reach), *_judged_pairs(example, mentions)}
            kept = sorted((h, t) for h, t in pairs if (mentions[h].type, mentions[t].type) in legal)
            if not kept:
                continue
            sentence_rows.extend((passage, *span))
            pair_rows.extend(mention_count + index for pair in kept for index in pair)
            for mention, entity in zip(mentions, entities, strict=True):
                entity_id = entity_ids.setdefault(entity, len(entity_ids))
                mention_rows.extend((sentence_count, mention.start, mention.end))
                mention_rows.extend((entity_id, type_ids[mention.type]))
            sentence_count += 1
            mention_count += len(mentions)

    return Matches(
        list(entity_ids),
        Sentences(*_columns(sentence_rows, len(Sentences._fields))),
        Mentions(*_columns(mention_rows, len(Mentions._fields))),
        _columns(pair_rows, 2),
    )


def _mentions_by_sentence(
    example: Example, matcher: Matcher, reach: Reach
) -> Iterator[tuple[Span, set[Mention]]]:
    """Matches, and what people marked.

    In new text a known name is often just a piece of an unknown one. A complete passage teaches
    that, by offering its nested matches too.
    """
    match = matcher.every if example.complete and reach.nested else matcher.longest
    rejected_ends = (m for triple in example.rejected for m in (triple.head, triple.tail))
    marked = example.labels.mentions.union(rejected_ends)
    for start, end in sentences(example.text):
        found = {mention.shifted(start) for mention in match(example.text[start:end])}
        yield (start, end), found | {m for m in marked if start <= m.start < m.end <= end}


def _judged_pairs(example: Example, mentions: Sequence[Mention]) -> Iterator[tuple[int, int]]:
    for head, _, tail in (*example.labels.triples, *example.rejected):
        if head in mentions and tail in mentions:
            yield mentions.index(head), mentions.index(tail)


def _columns(rows: "array[int]", width: int) -> Ints:
    return np.asarray(rows, dtype=np.int32).reshape(-1, width).T
