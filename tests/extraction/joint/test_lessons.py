"""The lexicon's hints, and swapped mentions."""

import random
from functools import partial

import pytest
import torch

from extraction.joint.encoder import Encoder
from extraction.joint.lessons import Lesson, Swapper
from extraction.joint.lexicon import Lexicon
from extraction.joint.tokens import tokenize
from extraction.types import Additions
from tests.extraction.joint.corpus import CASES, EXAMPLES, SCHEMA, example, triple

LEAK = CASES["plain"]


@pytest.fixture(scope="module")
def tokens_of(wordpiece):
    return partial(tokenize, Encoder.pretrained(str(wordpiece), None).tokenizer)


def share_as_part(tokens_of, examples, text, own=None):
    """For each token: how often the name that starts there was labelled a part."""
    passages = [[(e, tokens_of(e.text))] for e in examples]
    lexicon = Lexicon.of(passages, SCHEMA)
    tally = None if own is None else lexicon.tally(passages[own], SCHEMA)
    return lexicon.hints(tokens_of(text), tally)[1:-1, 0].tolist()


def test_a_name_counts_against_the_complete_passages_that_leave_it_out(tokens_of):
    bare = example("水泵正常。")
    assert share_as_part(tokens_of, [LEAK], "查水泵") == [0, 1 / 2, 0]
    assert share_as_part(tokens_of, [LEAK, bare], "水泵") == pytest.approx([1 / 3, 0])
    assert share_as_part(tokens_of, [LEAK, bare._replace(complete=False)], "水泵") == [1 / 2, 0]
    before_parts = bare._replace(additions=Additions(frozenset(SCHEMA.entity_types[:1])))
    assert share_as_part(tokens_of, [before_parts, LEAK], "水泵") == [1 / 2, 0]


def test_a_training_passage_gets_no_hint_from_its_own_labels(tokens_of):
    again = example("水泵异响。", ("水泵", "has_fault", "异响"))
    assert share_as_part(tokens_of, [LEAK], "水泵", own=0) == [0, 0]
    assert share_as_part(tokens_of, [LEAK, again], "水泵", own=0) == [1 / 2, 0]


def test_names_match_whole_tokens_in_any_case(tokens_of):
    pumps = example("both pumps leak", ("pumps", "has_fault", "leak"))
    assert share_as_part(tokens_of, [pumps], "leak PUMPS") == [0, 1 / 2]
    assert not any(share_as_part(tokens_of, [pumps], "abspumps"))


def swapper(tokens_of, examples, longest=99):
    def lesson(example):
        tokens = tokens_of(example.text)
        ids = torch.tensor(tokens.ids)[:, None]
        return Lesson(example, tokens, ids, -ids)

    return Swapper(list(map(lesson, examples)), longest, random.Random(0))


def test_a_swapped_lesson_is_the_lesson_of_its_new_text(tokens_of):
    # Beside an unknown character, Latin letters would join its token.
    examples = [e for case, e in CASES.items() if case not in ("astral", "unknown characters")]
    swapped = swapper(tokens_of, examples)
    names = {(m.name_in(e.text), m.type) for e in examples for m in e.labels.mentions}
    texts = set()
    for index, original in list(enumerate(examples)) * 10:
        (text, labels, *_), tokens, hints, states = swapped(index, 1)
        texts.add(text)
        assert tokens == tokens_of(text)
        assert hints[:, 0].tolist() == (-states[:, 0]).tolist() == tokens.ids
        assert {(m.name_in(text), m.type) for m in labels.mentions} <= names
        assert len(labels.triples) == len(original.labels.triples)
    assert len(texts) > 3 * len(examples)


def test_swapping_leaves_rejections_alone_and_keeps_within_the_encoder(tokens_of):
    rejected = frozenset({triple(LEAK.text, "水", "has_fault", "漏水")})
    judged = LEAK._replace(rejected=rejected)
    swapped = swapper(tokens_of, [judged, *EXAMPLES], longest=len(LEAK.text))
    assert all(swapped(0, 1).example == judged for _ in range(20))
    assert max(len(swapped(1, 1).example.text) for _ in range(20)) == len(LEAK.text)
