"""Each layer against a small case worked out on paper."""

from math import exp, log, tanh

import numpy as np
import pytest
import torch

from extraction.bag.bag_attention import attend, bag_sums, unit_means
from extraction.bag.gate import OntologyGate
from extraction.bag.pcnn import PiecewiseConvolution, piece_numbers, piecewise_max


def set_weights(layer, weight, bias):
    layer.load_state_dict({"weight": torch.tensor(weight), "bias": torch.tensor(bias)})


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [(1, [0, 0, 0, 0, 0, 0]), (3, [0, 0, 0, 1, 1, 2]), (5, [0, 1, 1, 2, 3, 4])],
)
def test_pieces_follow_the_text_whichever_mention_comes_first(pieces, expected):
    # Six tokens; one mention covers tokens 1 and 2, the other token 4.
    distance = np.array([[-1, -4], [0, -3], [0, -2], [1, -1], [2, 0], [3, 1]])
    assert piece_numbers(distance, pieces).tolist() == expected
    assert piece_numbers(distance[:, ::-1], pieces).tolist() == expected


def test_each_piece_keeps_its_own_maximum_and_an_empty_one_gives_zeros():
    features = torch.tensor([[1.0, 9.0], [4.0, 2.0], [3.0, 5.0], [7.0, 1.0], [6.0, 8.0]])
    pooled = piecewise_max(features, torch.tensor([0, 2, 2, 3, 5]))
    assert pooled.tolist() == [[4, 9], [0, 0], [3, 5], [7, 8], [0, 0]]


def test_the_convolution_does_not_see_into_the_next_instance():
    pcnn = PiecewiseConvolution(input_size=1, filters=1, window=3, pieces=2)
    set_weights(pcnn.filters, [[100.0, 10.0, 1.0]], [-20.0])
    vectors = torch.tensor([[1.0], [2.0], [3.0], [4.0], [5.0]])
    pooled = pcnn(vectors, torch.tensor([0, 0, 0, 1, 1]), torch.tensor([0, 1, 3, 4]))
    # The windows read 012, 123, 230 | 045, 450; less 20, and ReLU.
    assert pooled.tolist() == [[0, 210], [25, 430]]


def test_the_gate_blends_the_typed_and_the_positioned_vector():
    gate = OntologyGate(word_size=1, positioned_size=2)
    set_weights(gate.hidden, [[1.0, 1.0, -1.0]], [0.5])
    set_weights(gate.opening, [[0.0], [log(3) / tanh(0.5)], [0.0]], [0.0, 0.0, -log(9)])
    set_weights(gate.projection, [[1.0, 0.0], [0.0, 1.0], [1.0, 1.0]], [0.0, 0.0, 0.1])
    blended = gate(torch.tensor([[1.0]]), torch.tensor([[2.0, 3.0]]), torch.tensor([[0.2, 0.4]]))
    # O = (1, 2, 3), so the hidden unit is tanh(0.5) and the gate (1/2, 3/4, 1/10).
    expected = [0.5 + 0.5 * tanh(0.2), 1.5 + 0.25 * tanh(0.4), 0.3 + 0.9 * tanh(0.7)]
    assert blended[0].tolist() == pytest.approx(expected)


def test_a_bag_is_the_mean_of_its_sentences_at_length_one():
    sentences = torch.tensor([[6.0, 0.0], [0.0, 8.0], [0.0, 2.0]])
    bags = unit_means(bag_sums(sentences, torch.tensor([0, 0, 1]), 2))
    torch.testing.assert_close(bags, torch.tensor([[0.6, 0.8], [0.0, 1.0]]))


def test_attention_favours_the_bags_that_resemble_their_own_group():
    bags = torch.tensor([[1.0, 0.0], [0.6, 0.8], [0.0, 1.0], [0.8, 0.6]])
    groups = attend(bags, torch.tensor([0, 0, 0, 1]), 2)
    # Similarities to the other two: 0.6 + 0, 0.6 + 0.8 and 0 + 0.8.
    a, b, c = (exp(s) / (exp(0.6) + exp(1.4) + exp(0.8)) for s in (0.6, 1.4, 0.8))
    torch.testing.assert_close(groups, torch.tensor([[a + 0.6 * b, 0.8 * b + c], [0.8, 0.6]]))
