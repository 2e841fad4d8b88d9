import pytest

from extraction.evaluation import evaluate, overlaps
from extraction.types import Example, Labels, Mention, Prediction, Triple

A, B, C, D = (Mention(n, n + 1, "x") for n in range(4))


def text(*triples):
    return Example("abcd", Labels.of(Triple(*triple) for triple in triples), complete=True)


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        (text(), set()),
        (text((A, "r", B), (C, "r", D)), {"Normal"}),
        (text((A, "r", B), (B, "s", C)), {"SEO"}),
        (text((A, "r", B), (B, "s", A)), {"EPO"}),
        (text((A, "r", B), (A, "s", B), (A, "r", C)), {"SEO", "EPO"}),
    ],
)
def test_overlap_goes_by_shared_mentions(example, expected):
    assert overlaps(example) == expected


def test_each_figure_of_a_small_case():
    examples = [text((A, "r", B)), text((A, "r", B), (A, "s", C), (A, "s", D))]
    scored = [{(A, "r", B): 0.9, (C, "r", D): 0.8}, {(A, "s", C): 0.6, (A, "r", B): 0.3}]
    found = [[Prediction(Triple(*t), score) for t, score in row.items()] for row in scored]

    report = evaluate(examples, found, 0.5, ["r", "s"])

    def summary(figures):
        return figures.triples, figures.precision, figures.recall

    assert summary(report.overall) == (4, 0.6667, 0.5)
    assert list(map(summary, report.relations.values())) == [(2, 0.5, 0.5), (2, 1, 0.5)]
    assert list(map(summary, report.overlaps.values())) == [(1, 0.5, 1), (3, 1, 0.3333), (0, 0, 0)]
    assert [figures.triples for figures in report.triple_counts.values()] == [1, 0, 3, 0, 0]
    assert (summary(report.sweep[0.3]), summary(report.sweep[0.9])) == (
        (4, 0.75, 0.75),
        (4, 1, 0.25),
    )
    assert report.curve == [(0.25, 1), (0.25, 0.5), (0.5, 0.6667), (0.75, 0.75)]
    assert report.area == pytest.approx((1 + 2 / 3 + 3 / 4) / 4, abs=1e-4)
    # A resample has the first text twice (F1 2/3), the second twice (1/2), or both.
    assert report.overall.f1_interval == (0.5, 0.6667)


def test_a_model_that_finds_nothing_scores_nothing():
    report = evaluate([text((A, "r", B))], [[]], 0.5, ["r"])
    assert (report.overall.f1, report.curve, report.area) == (0, [], 0)
