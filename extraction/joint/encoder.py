"""The pretrained encoder and its tokenizer (Eq. 1)."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from logging import CRITICAL
from pathlib import Path
from typing import Any

import torch
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from extraction.joint import tokens
from extraction.types import EncoderUnavailableError

_TOKENIZER = "tokenizer.json"
_PROBE_SECONDS = 10
_RESERVED_POSITIONS = 4  # two special tokens, and RoBERTa's positions start at 2


class Encoder(nn.Module):
    def __init__(self, transformer: PreTrainedModel, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.width: int = transformer.config.hidden_size
        self.capacity: int = transformer.config.max_position_embeddings - _RESERVED_POSITIONS
        # Most rows get no gradient from a small corpus, and updating them all is slow.
        transformer.get_input_embeddings().requires_grad_(False)

    def forward(self, ids: Tensor, present: Tensor) -> Tensor:
        output = self.transformer(input_ids=ids, attention_mask=present.long())
        states: Tensor = output.last_hidden_state
        return states  # [batch, tokens, encoder width]

    @classmethod
    def pretrained(cls, name: str, layers: int | None) -> "Encoder":
        """From a folder or the download cache if it is there, else from the hub."""
        # Or transformers would ask a service on the hub to convert older checkpoints.
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
        # The libraries raise a dozen unrelated types for a missing or damaged file.
        try:
            with _quiet():
                if not Path(name).is_dir():
                    with suppress(Exception):
                        return cls._read(name, layers, offline=True)
                    # One try, since a download retries each file when there is no network.
                    get_hf_file_metadata(hf_hub_url(name, "config.json"), timeout=_PROBE_SECONDS)
                return cls._read(name, layers, offline=False)
        except Exception as error:
            raise EncoderUnavailableError(name) from error

    @classmethod
    def _read(cls, name: str, layers: int | None, offline: bool) -> "Encoder":
        options: dict[str, Any] = {"local_files_only": offline, "trust_remote_code": False}
        config = AutoConfig.from_pretrained(name, **options)
        if layers:
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
        tokenizer = AutoTokenizer.from_pretrained(name, **options)
        # Without its files, a tokenizer loads all the same and knows no word.
        if len(tokenizer) <= len(tokenizer.all_special_ids):
            raise FileNotFoundError(f"{name} has no vocabulary")
        transformer = AutoModel.from_pretrained(name, config=config, dtype=torch.float32, **options)
        return cls(transformer, tokens.adapt(tokenizer.backend_tokenizer))

    def describe_in(self, folder: Path) -> None:
        """Write all but the weights, which are saved with the rest of the network."""
        self.transformer.config.save_pretrained(folder)
        self.tokenizer.save(str(folder / _TOKENIZER))

    @classmethod
    def described_in(cls, folder: Path) -> "Encoder":
        with _quiet():
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            transformer = AutoModel.from_config(config)  # type: ignore[no-untyped-call]
        return cls(transformer, Tokenizer.from_file(str(folder / _TOKENIZER)))


@contextmanager
def _quiet() -> Iterator[None]:
    """Loading draws progress bars and lists every unused weight."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity(CRITICAL)
    logging.disable_progress_bar()  # type: ignore[no-untyped-call]
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()  # type: ignore[no-untyped-call]
