import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.differences import differences, shared
from extraction.types import Labels, Mention, Triple

PUMP, LEAK, WEAR = Mention(0, 2, "part"), Mention(2, 4, "state"), Mention(5, 7, "state")
BASE = Triple(PUMP, "has", LEAK)


def kinds(*opinions):
    return [found.kinds for found in differences([Labels.of(triples) for triples in opinions])]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ([BASE], []),
        ([BASE._replace(head=PUMP._replace(start=1))], [("boundary",)]),
        ([BASE._replace(head=PUMP._replace(type="tool"))], [("type",)]),
        ([BASE._replace(relation="lacks")], [("relation",)]),
        ([BASE.reversed()], [("direction",)]),
        ([BASE.reversed()._replace(relation="of")], [("relation", "direction")]),
        ([], [("missed",)]),
        ([BASE._replace(tail=WEAR)], [("missed",), ("missed",)]),
    ],
)
def test_each_difference_is_named(other, expected):
    assert kinds([BASE], other) == expected


def test_one_disputed_boundary_is_one_decision_for_all_its_triples():
    opinions = [
        [Triple(head, "has", tail) for tail in (LEAK, WEAR)]
        for head in (PUMP, PUMP._replace(start=1))
    ]
    [difference] = differences([Labels.of(triples) for triples in opinions])
    assert [list(option.triples) for option in difference.options] == opinions


def test_a_third_person_may_have_missed_what_two_dispute():
    assert kinds([BASE], [BASE._replace(relation="lacks")], []) == [("relation", "missed")]


def test_mentions_outside_triples_are_compared_too():
    [difference] = differences(
        [Labels.of([BASE], [WEAR]), Labels.of([BASE], [WEAR._replace(end=6)])]
    )
    assert difference.kinds == ("boundary",)


_mentions = st.builds(
    lambda at, n, kind: Mention(at, at + n, kind),
    st.integers(0, 5),
    st.integers(1, 2),
    st.sampled_from("ab"),
)
_triples = st.builds(Triple, _mentions, st.sampled_from("rs"), _mentions)


@given(st.lists(st.builds(Labels.of, st.lists(_triples, max_size=5)), min_size=2, max_size=3))
def test_siding_with_one_person_every_time_gives_their_triples(opinions):
    for person, opinion in enumerate(opinions):
        taken = set(shared(opinions).triples)
        for difference in differences(opinions):
            theirs = [option for option in difference.options if person in option.holders]
            assert len(theirs) <= 1
            taken.update(triple for option in theirs for triple in option.triples)
        assert taken == opinion.triples
