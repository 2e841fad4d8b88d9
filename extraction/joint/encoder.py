"""The pretrained encoder and its tokenizer (Eq. 1)."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from logging import CRITICAL
from pathlib import Path
from typing import Any, cast

import torch
from huggingface_hub import get_hf_file_metadata, hf_hub_url
from tokenizers import Tokenizer
from torch import Tensor, nn
from transformers import (
    AutoConfig,
    AutoModel,
    AutoTokenizer,
    BertConfig,
    PreTrainedConfig,
    PreTrainedModel,
)
from transformers.utils import logging

from extraction.joint import int8, pruning, tokens
from extraction.joint.inputs import Inputs
from extraction.joint.settings import EncoderSize, JointSettings
from extraction.joint.tokens import Tokens
from extraction.types import EncoderUnavailableError

_TOKENIZER = "tokenizer.json"
_PROBE_SECONDS = 10
_PRUNING_TOKENS = 16_000
_USUAL_POSITIONS = 512  # for an encoder that states no limit, such as XLNet
_RESERVED_POSITIONS = 4  # two special tokens, and RoBERTa's positions start at 2

Encode = Callable[[Inputs], Tensor]


class Encoder(nn.Module):
    def __init__(self, transformer: PreTrainedModel, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.transformer = transformer
        self.tokenizer = tokenizer
        self.width: int = transformer.config.hidden_size
        positions: int = getattr(transformer.config, "max_position_embeddings", -1)
        self.capacity = (positions if positions > 0 else _USUAL_POSITIONS) - _RESERVED_POSITIONS
        # Most rows get no gradient from a small corpus, and updating them all is slow.
        transformer.get_input_embeddings().requires_grad_(False)

    def forward(self, inputs: Inputs) -> Tensor:
        """The encoder is most of the work, so the layers above it can stay in fp32."""
        device = inputs.ids.device
        with torch.autocast(device.type, torch.bfloat16, enabled=has_bf16(device)):
            return read(self.transformer, inputs).float()

    def frozen(self) -> Encode:
        """The encoder as it is now, in the fastest numbers that its device has."""
        self.eval()
        if not (int8.suits(self.transformer.device) and pruning.is_bert(self.transformer)):
            return torch.no_grad()(self.forward)
        return torch.no_grad()(partial(read, int8.copy_of(self.transformer)))

    def prune(
        self, size: EncoderSize, rows: Sequence[Tokens], tick: Callable[[float], None]
    ) -> None:
        if self._needs_pruning(size):
            sample = rows[:: math.ceil(sum(len(row.ids) for row in rows) / _PRUNING_TOKENS)]
            ids = [torch.tensor(row.ids, device=self.transformer.device) for row in sample]
            pruning.prune(self.transformer, size, ids, tick)

    def _needs_pruning(self, size: EncoderSize) -> bool:
        return bool(size.heads or size.neurons) and pruning.is_bert(self.transformer)

    @classmethod
    def to_train(cls, settings: JointSettings) -> "Encoder":
        encoder = cls.pretrained(settings.encoder, settings.encoder_size.layers)
        if not settings.embedding_width:
            return encoder
        config = BertConfig(
            vocab_size=encoder.tokenizer.get_vocab_size(),
            hidden_size=settings.embedding_width,
            num_hidden_layers=0,
            num_attention_heads=1,
        )
        return cls(_blank(config), encoder.tokenizer).requires_grad_()

    @classmethod
    def pretrained(cls, name: str, layers: int | None) -> "Encoder":
        """From a folder or the download cache if it is there, else from the hub."""
        # Or transformers would ask a service on the hub to convert older checkpoints.
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
        # The libraries raise a dozen unrelated types for a missing or damaged file.
        try:
            with _quiet():
                if not Path(name).is_dir():
                    with suppress(Exception):  # not in the cache, or only in part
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
            if kinds := getattr(config, "layer_types", None):  # one a layer, or it cannot be saved
                config.layer_types = kinds[:layers]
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
    def described_in(cls, folder: Path, size: EncoderSize) -> "Encoder":
        with _quiet():
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            encoder = cls(_blank(config), Tokenizer.from_file(str(folder / _TOKENIZER)))
        if encoder._needs_pruning(size):
            pruning.shape_as_pruned(encoder.transformer, size)
        return encoder


def read(transformer: nn.Module, inputs: Inputs) -> Tensor:
    output = transformer(input_ids=inputs.ids, attention_mask=inputs.has_token.long())
    states: Tensor = output.last_hidden_state
    return states  # [batch, tokens, encoder width]


def _blank(config: PreTrainedConfig) -> PreTrainedModel:
    return cast(PreTrainedModel, AutoModel.from_config(config))  # type: ignore[no-untyped-call]


def has_bf16(device: torch.device) -> bool:
    """Emulated, it is slower than fp32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    return bool(torch.cpu._is_avx512_bf16_supported())  # older torch has no public name for it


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
