"""Labelling again reads only what has changed, and gives what labelling afresh would."""

import io

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from extraction.distant.labelling import label
from extraction.distant.memory import Memory
from extraction.distant.pairing import Reach
from extraction.distant.summary import summarise
from extraction.types import Example
from tests.extraction.distant.toy import SCHEMA, fact, labelled, rejecting

REACH = Reach(characters=10, mentions=5)
PARTS, FAULTS = ["水泵", "泵", "轴承", "ECU"], ["漏水", "过热", "泵"]

texts = st.lists(st.sampled_from([*PARTS, *FAULTS, "ｅｃｕ", "。", "的", " "]), max_size=8).map(
    "".join
)
judged = [
    labelled("水泵漏水", ("水泵", "has", "漏水")),
    rejecting("水泵漏水", "水泵", "has", "漏水"),
]
examples = st.builds(Example, texts, complete=st.booleans()) | st.sampled_from(judged)
facts = st.sets(st.builds(fact, st.sampled_from(PARTS), st.just("has"), st.sampled_from(FAULTS)))


def reloaded(memory):
    file = io.BytesIO()
    memory.save(file)
    return Memory.load(io.BytesIO(file.getvalue()))


def contents(result):
    candidates = result.candidates
    instances = np.arange(len(result.distant))
    tables = (candidates.sentences, candidates.instances, result.holds, result.instance_classes())
    return list(candidates.in_sentences(instances)), [np.asarray(t).tolist() for t in tables]


@given(st.lists(examples, max_size=8), st.data())
def test_any_run_of_changes_ends_as_a_fresh_labelling_does(pool, data):
    memory = None
    for _ in range(3):
        corpus = data.draw(st.permutations(pool))[data.draw(st.integers(0, 3)) :]
        arguments = corpus, data.draw(facts), SCHEMA, REACH
        excluded = data.draw(st.sets(st.sampled_from(PARTS), max_size=1))
        again = label(*arguments, excluded=excluded, earlier=memory)
        fresh = label(*arguments, excluded=excluded)
        assert contents(again) == contents(fresh)
        assert summarise(again) == summarise(fresh)
        memory = reloaded(again.memory)


def test_only_new_text_and_text_with_a_changed_name_is_read():
    corpus = [Example(text) for text in ("水泵漏水", "轴承过热", "水泵过热", "阀门漏水")]
    known = [fact("水泵", "has", "漏水"), fact("轴承", "has", "过热")]
    earlier = reloaded(label(corpus, known, SCHEMA, REACH).memory)

    def read(corpus=corpus, more=(), reach=REACH, **options):
        return label(
            corpus, [*known, *more], SCHEMA, reach, earlier=earlier, **options
        ).memory.matched

    assert read() == 0
    assert read([Example("轴承漏水"), *corpus]) == 1
    assert read(more=[fact("水泵", "has", "过热")]) == 0
    assert read(more=[fact("阀门", "has", "过热")]) == 1
    assert read(excluded=["水泵"]) == 2
    assert read(reach=Reach(11, 5)) == 4
