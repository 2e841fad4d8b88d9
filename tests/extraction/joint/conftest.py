from functools import cache

import pytest
import torch
from transformers import DebertaV2Config, DebertaV2Model, DebertaV2Tokenizer

from extraction.joint.training import train
from tests.extraction.joint.corpus import EXAMPLES, SCHEMA, TEXTS, small
from tests.tiny_encoder import SIZES, build_tiny_encoder

KNOWN_TEXT = "".join(
    character for character in " ".join(TEXTS) if character not in "🚗𠮷☃齉\u200b\0"
)


@pytest.fixture(scope="package", autouse=True)
def one_thread():
    """Tensors this small only wait for a second thread."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.fixture(scope="session")
def wordpiece(tmp_path_factory):
    return build_tiny_encoder(tmp_path_factory.mktemp("bert"), [KNOWN_TEXT])


@pytest.fixture(scope="session")
def sentencepiece(tmp_path_factory):
    """A DeBERTa-v2 with pieces that run across the edges of mentions."""
    folder = tmp_path_factory.mktemp("deberta")
    special = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    pieces = ["▁", "泵漏", "机过热", "箱盖变", "▁pumps", "▁leak", *sorted(set(KNOWN_TEXT) - {" "})]
    vocabulary = [(piece, 0.0) for piece in special] + [(piece, -1.0) for piece in pieces]
    DebertaV2Tokenizer(vocabulary).save_pretrained(folder)
    config = DebertaV2Config(
        vocab_size=len(vocabulary),
        relative_attention=True,
        position_biased_input=False,
        pos_att_type=["p2c", "c2p"],
        position_buckets=16,
        **SIZES,
    )
    torch.manual_seed(0)
    DebertaV2Model(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def trained(wordpiece, sentencepiece):
    """Each preset on each vocabulary, trained once for all tests."""
    encoders = {"wordpiece": wordpiece, "sentencepiece": sentencepiece}

    @cache
    def model(preset, vocabulary):
        return train(EXAMPLES, [], SCHEMA, small(preset, encoders[vocabulary]))

    return model


@pytest.fixture(
    params=[
        ("fast", "wordpiece"),
        ("fast", "sentencepiece"),
        ("accurate", "wordpiece"),
        ("paper", "sentencepiece"),
    ],
    ids="-".join,
)
def model(request, trained):
    return trained(*request.param)
