"""Pruning and int8, against the whole encoder in fp32."""

import pytest
import torch

from extraction.joint import int8, pruning
from extraction.joint.encoder import Encoder, read
from extraction.joint.inputs import Inputs
from extraction.joint.model import JointModel
from extraction.joint.settings import EncoderSize
from extraction.joint.tokens import tokenize
from extraction.joint.training import train
from tests.extraction.joint.corpus import EXAMPLES, SCHEMA, TEXTS, small

CPU = torch.device("cpu")
HALF = EncoderSize(heads=1, neurons=32)


def lively(folder):
    """Fresh weights are so small that no layer changes its input."""
    encoder = Encoder.pretrained(str(folder), None).eval()
    for module in encoder.transformer.encoder.modules():
        if isinstance(module, torch.nn.Linear):
            module.weight.data *= 5
    return encoder


def rows_of(encoder):
    return [tokenize(encoder.tokenizer, text) for text in TEXTS]


@torch.no_grad()
def error(encoder, whole):
    inputs = Inputs.of(rows_of(whole), CPU)
    ours, theirs = (read(e.transformer, inputs)[inputs.has_token] for e in (encoder, whole))
    return float((ours - theirs).square().mean())


def pruned(folder, size):
    encoder = lively(folder)
    encoder.prune(size, rows_of(encoder), lambda done: None)
    return encoder


def test_keeping_every_head_and_neuron_changes_nothing(wordpiece):
    assert error(pruned(wordpiece, EncoderSize(heads=99, neurons=999)), lively(wordpiece)) < 1e-8


def test_what_is_never_used_is_what_goes(wordpiece):
    whole, encoder = lively(wordpiece), lively(wordpiece)
    for layer in (e.transformer.encoder.layer[0] for e in (whole, encoder)):
        layer.attention.output.dense.weight.data[:, :32] = 0
        layer.output.dense.weight.data[:, ::2] = 0
    encoder.prune(HALF, rows_of(encoder), lambda done: None)
    assert (layer.attention.self.query.out_features, layer.output.dense.in_features) == (32, 32)
    assert error(encoder, whole) < 1e-8


def test_refitting_mends_most_of_a_cut(wordpiece, monkeypatch):
    refitted = error(pruned(wordpiece, HALF), lively(wordpiece))
    monkeypatch.setattr(pruning, "_refit", lambda *_: None)
    assert refitted < error(pruned(wordpiece, HALF), lively(wordpiece)) / 2


def test_another_architecture_is_left_whole(sentencepiece):
    assert error(pruned(sentencepiece, HALF), lively(sentencepiece)) == 0


def test_a_pruned_model_reloads(wordpiece, tmp_path):
    model = train(
        EXAMPLES, [], SCHEMA, small("accurate", wordpiece, encoder_size=HALF, min_steps=9)
    )
    model.save(tmp_path)
    assert JointModel.load(tmp_path).extract(TEXTS, 0) == model.extract(TEXTS, 0) != []


@pytest.mark.skipif(not int8.suits(CPU), reason="needs an x86 processor")
def test_int8_is_near_fp32_whatever_else_is_in_the_batch():
    torch.manual_seed(0)
    linear = torch.nn.Linear(256, 32).requires_grad_(False)
    linear.weight[0] = 1  # with the row of ones below, the largest sum that can occur
    rows = torch.stack(
        [torch.randn(256), torch.randn(256) * 1000, torch.ones(256), torch.zeros(256)]
    )
    rounded = int8.Int8Linear(linear)
    for row, ours in zip(rows, rounded(rows), strict=True):
        assert (ours - linear(row)).norm() <= 0.03 * linear(row).norm()
        assert torch.equal(ours, rounded(row[None])[0])
