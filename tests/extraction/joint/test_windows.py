from hypothesis import given
from hypothesis import strategies as st

from extraction.joint.windows import windows
from extraction.types import Mention, Triple


@given(st.integers(2, 3000), st.integers(6, 300), st.data())
def test_a_triple_within_a_third_of_a_window_belongs_whole_to_exactly_one(length, longest, data):
    start = data.draw(st.integers(0, length - 2))
    end = data.draw(st.integers(start + 2, min(length, start + longest // 3)))
    triple = Triple(Mention(start, start + 1, "A"), "r", Mention(end - 1, end, "A"))

    cuts = windows("字" * length, longest)

    [owner] = [window for window in cuts if window.answers_for(triple)]
    assert owner.holds(start, end)
    assert all(window.end - window.start <= longest for window in cuts)
    assert (cuts[0].start, cuts[-1].end) == (0, length)


def test_a_text_that_fits_is_read_whole():
    assert [window[:2] for window in windows("字" * 256, 256)] == [(0, 256)]
