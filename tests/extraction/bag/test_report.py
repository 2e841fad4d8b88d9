import numpy as np
import pytest

from extraction.bag.report import Ranking


def test_each_figure_of_a_ranking():
    truth = np.zeros(400, dtype=bool)
    truth[[0, 2, 150, 399]] = True
    ranking = Ranking.of(truth.reshape(-1, 2), np.linspace(1, 0, 400).reshape(-1, 2))
    assert ranking.auc == pytest.approx((1 + 2 / 3 + 3 / 151 + 4 / 400) / 4)
    assert ranking.precision_at == {100: 2 / 100, 200: 3 / 200, 300: 3 / 300}
    assert ranking.mean_precision == pytest.approx(0.015)
    assert ranking.curve == [(0.25, 1), (0.5, 0.6667), (0.75, 0.0199), (1, 0.01)]


def test_ties_earn_nothing_and_a_short_list_has_no_figure_beyond_its_end():
    ranking = Ranking.of(np.arange(150) < 50, np.zeros(150))
    assert (ranking.precision_at, ranking.mean_precision) == ({100: 0}, None)
