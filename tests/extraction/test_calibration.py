import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from extraction.calibration import Calibration, calibration_error, wilson_interval
from extraction.platt import fit


def overconfident(count, seed):
    draws, inflate = random.Random(seed), Calibration(2, 1)
    chances = [draws.uniform(0.02, 0.98) for _ in range(count)]
    return [(inflate(chance), draws.random() < chance) for chance in chances]


def test_a_fit_makes_nine_in_ten_of_a_score_of_nine_tenths():
    line, unseen = fit(overconfident(2000, 0)), overconfident(4000, 1)
    assert calibration_error(unseen) > 0.12
    assert calibration_error([(line(score), right) for score, right in unseen]) < 0.03


def test_too_few_errors_or_scores_that_mislead_give_no_fit():
    assert fit([(0.9, True)] * 500 + [(0.1, False)] * 9) is None
    assert fit([(1 - score, right) for score, right in overconfident(500, 0)]) is None


def test_the_error_weighs_each_bin_by_its_size():
    judged = [(0.95, True), (0.95, True), (0.95, False), (0.25, False)]
    assert calibration_error(judged) == pytest.approx((3 * (0.95 - 2 / 3) + 0.25) / 4)


@given(st.floats(0.3, 2), st.floats(-2, 2), st.floats(0.01, 0.99))
def test_a_threshold_maps_there_and_back(slope, intercept, score):
    line = Calibration(slope, intercept)
    assert line.inverse()(line(score)) == pytest.approx(score)
    assert (line(0), line(1) <= 1) == (0, True)


def test_wilsons_interval():
    assert wilson_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
