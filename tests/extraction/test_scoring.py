from extraction.scoring import Counts, best_threshold, clearly_worse, count, steady_threshold
from extraction.types import Additions, Example, Labels, Mention, Prediction, Triple

TRUE, FALSE, OTHER = (Triple(Mention(0, 1, "a"), "r", Mention(n, n + 1, "b")) for n in (1, 2, 3))
FOUND = [Prediction(TRUE, 0.7), Prediction(FALSE, 0.6), Prediction(OTHER, 0.2)]


def test_spans_and_relation_count_and_types_do_not():
    example = Example("text", Labels.of([TRUE]), complete=True)
    retyped = TRUE._replace(head=TRUE.head._replace(type="c"))
    assert count(example, [Prediction(retyped, 1), Prediction(FALSE, 1)]) == Counts(1, 2, 1)
    assert Counts(1, 2, 1).f1 == 2 / 3


def test_in_an_incomplete_text_only_judged_triples_can_be_wrong():
    assert count(Example("text", Labels.of([TRUE]), frozenset([FALSE])), FOUND) == Counts(1, 2, 1)


def test_a_kind_that_came_after_a_text_was_completed_cannot_be_wrong_in_it():
    later = Prediction(FALSE._replace(relation="later"), 1)
    additions = Additions(kinds=frozenset({later.triple.kind}))
    example = Example("text", Labels.of([TRUE]), complete=True, additions=additions)
    assert count(example, [*FOUND, later]) == Counts(1, 3, 1)
    assert count(example._replace(rejected=frozenset({later.triple})), [later]) == Counts(0, 1, 1)


def test_a_threshold_is_tuned_only_on_enough_triples():
    example = Example("text", Labels.of([TRUE]), complete=True)
    assert best_threshold([example] * 99, [FOUND] * 99, 0.5) == 0.5
    assert best_threshold([example] * 100, [FOUND] * 100, 0.5) == 0.7


def test_a_steady_threshold_follows_validation_only_beyond_the_noise():
    example = Example("text", Labels.of([TRUE]), complete=True)

    def thresholds(false_ones):
        found = [[Prediction(TRUE, 0.9)]] * 60 + [[Prediction(FALSE, 0.4)]] * false_ones
        found += [[Prediction(TRUE, 0.4)]] + [[]] * (39 - false_ones)
        return [pick([example] * 100, found, 0.5) for pick in (best_threshold, steady_threshold)]

    assert thresholds(3) == [0.9, 0.4]  # F1 0.750 against 0.744
    assert thresholds(30) == [0.9, 0.9]  # against 0.639


def test_only_a_loss_beyond_the_noise_is_clearly_worse():
    right, wrong = Counts(1, 1, 1), Counts(0, 1, 1)
    old = [right] * 60 + [wrong] * 40
    assert not clearly_worse([wrong] * 42 + [right] * 58, old)
    assert clearly_worse([right] * 40 + [wrong] * 60, old)
