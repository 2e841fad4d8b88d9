"""The presets. The web process reads them, so this module does not import torch."""

from dataclasses import dataclass, replace
from typing import Literal

from extraction.types import Language

_CHINESE_ENCODER = "google-bert/bert-base-chinese"
_ENGLISH_ENCODER = "google-bert/bert-base-uncased"


@dataclass(frozen=True)
class JointSettings:
    encoder: str = _CHINESE_ENCODER
    seed: int = 0
    window: int = 256  # characters read at once

    encoder_layers: int | None = None  # keep only the first few
    recurrent_cell: Literal["gru", "lstm"] = "lstm"
    width: int = 256  # of the states above the encoder
    attention_heads: int = 0  # 0: no self-attention
    relation_width: int = 0  # 0: no potential relations, relation attention or gate
    mentions: Literal["boundaries", "spans"] = "spans"
    pairing: Literal["biaffine", "distance"] = "distance"
    dropout: float = 0.3
    token_dropout: float = 0.1  # the share of tokens hidden from the layers above the encoder

    epochs: int = 20
    min_steps: int = 150  # a small data set gets more epochs
    batch_size: int = 8
    learning_rate: float = 2e-3
    encoder_learning_rate: float = 0.0  # 0: frozen, so each text is encoded only once


PRESETS = {
    "fast": JointSettings(encoder_layers=8),
    "accurate": JointSettings(epochs=12, encoder_learning_rate=5e-5),
    # Table 4 and section 4.1.2.
    "paper": JointSettings(
        encoder="microsoft/mdeberta-v3-base",
        window=128,
        recurrent_cell="gru",
        width=600,
        attention_heads=8,
        relation_width=300,
        mentions="boundaries",
        pairing="biaffine",
        token_dropout=0.0,
        epochs=60,
        batch_size=24,
        learning_rate=1e-3,
        encoder_learning_rate=2e-5,
    ),
}


def settings_for(
    preset: str, language: Language, encoder: str | None = None, seed: int = 0
) -> JointSettings:
    settings = PRESETS[preset]
    if language == "en":
        # English takes more characters to say the same.
        settings = replace(settings, window=480)
        if settings.encoder == _CHINESE_ENCODER:
            settings = replace(settings, encoder=_ENGLISH_ENCODER)
    return replace(settings, encoder=encoder or settings.encoder, seed=seed)
