"""Unknown is not false: the gradient shows which logits the loss pushes, and which way."""

import pytest
import torch

from extraction.joint.encoder import Encoder
from extraction.joint.inputs import Inputs
from extraction.joint.loss import joint_loss
from extraction.joint.network import Network
from extraction.joint.targets import Targets
from extraction.joint.tokens import tokenize
from extraction.types import Additions, Example, Labels
from tests.extraction.joint.corpus import SCHEMA, small, triple

TEXT = "水泵漏水，滤网变形。"
LEAK = triple(TEXT, "水泵", "has_fault", "漏水")
UP, DOWN = 1, -1


@pytest.fixture
def pushes(wordpiece):
    """For each head, the cells of one example's logits that have a gradient."""

    def of(preset, example, favourite_type=None):
        network = Network(
            Encoder.pretrained(str(wordpiece), None), SCHEMA, small(preset, wordpiece)
        )
        inputs = Inputs.of([tokenize(network.encoder.tokenizer, example.text)], network.device)
        targets = Targets.of([example], SCHEMA, network.device)
        [head] = network.heads
        if favourite_type:
            head.typing.bias.data[SCHEMA.entity_types.index(favourite_type)] = 100
        logits = head(network.encoder(inputs), inputs, targets)
        heads = {k: v for k, v in logits._asdict().items() if isinstance(v, torch.Tensor)}
        loss = joint_loss(head, logits, inputs, targets)
        gradients = torch.autograd.grad(loss, list(heads.values()))
        return {
            head: {tuple(at): int(-cells[0][*at].sign()) for at in cells[0].nonzero().tolist()}
            for head, cells in zip(heads, gradients, strict=True)
        }

    return of


def test_an_acceptance_is_a_positive_for_every_head_and_nothing_more(pushes):
    paper = pushes("paper", Example(TEXT, Labels.of([LEAK])))
    assert paper["relations"] == {(0,): UP}
    assert paper["mentions"] == {(0, 0): UP, (1, 1): UP, (2, 0): UP, (3, 1): UP}
    assert paper["pairs"] == {(0, 1, 0): UP}
    assert {candidate for candidate, _ in paper["types"]} == {0, 1}
    assert pushes("fast", Example(TEXT, Labels.of([LEAK])))["mentions"] == {(0, 1): UP, (2, 3): UP}


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_rejection_denies_only_that_pair_and_relation(pushes, preset):
    pushed = pushes(preset, Example(TEXT, rejected=frozenset({LEAK})))
    assert pushed.pop("pairs") == {(0, 1, 0): DOWN}
    assert not any(pushed.values())


def test_a_symmetric_rejection_denies_both_orders(pushes):
    rejected = frozenset({triple(TEXT, "水泵", "touches", "滤网")})
    pushed = pushes("fast", Example(TEXT, rejected=rejected))
    assert pushed["pairs"] == {(0, 1, 2): DOWN, (1, 0, 2): DOWN}


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_what_nobody_judged_has_no_gradient(pushes, preset):
    assert not any(pushes(preset, Example(TEXT)).values())


def test_in_a_complete_passage_everything_else_is_false(pushes):
    pushed = pushes("paper", Example(TEXT, Labels.of([LEAK]), complete=True))
    assert pushed["relations"] == {(0,): UP, (1,): DOWN, (2,): DOWN}
    assert len(pushed["mentions"]) == 2 * len(TEXT)
    assert [pushed["pairs"][cell] for cell in [(0, 1, 0), (1, 0, 0), (0, 1, 1)]] == [UP, DOWN, DOWN]


def test_a_kind_of_triple_that_came_later_is_masked(pushes):
    ends = Labels.of([], [LEAK.head, LEAK.tail])
    later = Additions(kinds=frozenset({LEAK.kind}))
    pushed = pushes("paper", Example(TEXT, ends, complete=True, additions=later))
    assert pushed["relations"] == {(1,): DOWN, (2,): DOWN}
    assert [pushed["pairs"].get(cell) for cell in [(0, 1, 0), (0, 1, 1)]] == [None, DOWN]


@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_a_span_that_looks_like_a_later_type_is_masked(pushes, preset):
    example = Example(TEXT, complete=True, additions=Additions(frozenset({LEAK.tail.type})))
    known, later = (pushes(preset, example, end.type) for end in (LEAK.head, LEAK.tail))
    assert later["mentions"].keys() < known["mentions"].keys()
    assert not later.get("whole")
