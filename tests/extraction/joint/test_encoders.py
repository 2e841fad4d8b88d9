"""Encoders whose settings are not laid out as BERT's are."""

from dataclasses import replace

import pytest
from transformers import AutoModel, ModernBertConfig, XLNetConfig

from extraction.joint.model import JointModel
from extraction.joint.settings import EncoderSize, Schedule
from extraction.joint.training import train
from tests.extraction.joint.corpus import EXAMPLES, SCHEMA, TEXTS, small
from tests.tiny_encoder import SIZES, build_tiny_encoder

SPECIAL = {f"{name}_token_id": 0 for name in ("pad", "bos", "eos", "cls", "sep")}
CONFIGS = {
    "a kind for each layer": ModernBertConfig(
        vocab_size=500, **SIZES | SPECIAL | {"num_hidden_layers": 2}
    ),
    "no longest input": XLNetConfig(vocab_size=500, d_model=32, n_layer=2, n_head=2, d_inner=32),
}


@pytest.mark.parametrize("case", CONFIGS)
def test_it_is_cut_down_trained_and_reloaded(case, tmp_path):
    folder = build_tiny_encoder(tmp_path / "encoder", TEXTS)
    AutoModel.from_config(CONFIGS[case]).save_pretrained(folder)
    brief = {"min_steps": 8, "schedule": Schedule(1, 1e-2), "encoder_size": EncoderSize(layers=1)}
    model = train(EXAMPLES, [], SCHEMA, replace(small("fast", folder), **brief))
    model.save(tmp_path / "model")
    found = JointModel.load(tmp_path / "model").extract(TEXTS[:1], 0)
    assert found == model.extract(TEXTS[:1], 0) != [[]]
