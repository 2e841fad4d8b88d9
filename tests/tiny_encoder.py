"""A small random encoder, so that tests need no download."""

import re
import string
from collections.abc import Iterable
from pathlib import Path

import torch
from transformers import BertConfig, BertModel, BertTokenizer

SIZES = {
    "hidden_size": 64,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "intermediate_size": 64,
}


def build_tiny_encoder(folder: Path, texts: Iterable[str]) -> Path:
    """A BERT whose WordPiece vocabulary has the texts' characters and Latin words."""
    text = " ".join(texts).lower()
    alphabet = string.ascii_lowercase + string.digits
    pieces = {*re.findall(r"[a-z]+", text), *"".join(text.split()), *alphabet}
    pieces |= {f"##{character}" for character in alphabet}
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(pieces)]
    BertTokenizer({piece: n for n, piece in enumerate(vocabulary)}).save_pretrained(folder)
    with torch.random.fork_rng([]):
        torch.manual_seed(0)
        model = BertModel(BertConfig(vocab_size=len(vocabulary), **SIZES))
    # As in a trained encoder, a token's state says more of what it is than of where it is.
    model.embeddings.position_embeddings.weight.data *= 0.1
    model.save_pretrained(folder)
    return folder
