"""The presets. The web process reads them, so this module does not import torch."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from extraction.types import Language

_CHINESE_ENCODER = "google-bert/bert-base-chinese"
_ENGLISH_ENCODER = "google-bert/bert-base-uncased"


@dataclass(frozen=True)
class EncoderSize:
    """How much of the pretrained encoder is kept. None keeps all."""

    layers: int | None = None
    heads: int | None = None  # in each layer
    neurons: int | None = None  # in each feed-forward block


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    encoder_learning_rate: float = 0.0  # 0: frozen, so each text is encoded only once
    enough_steps: int | None = None  # a large data set gets fewer epochs


CONTINUING_SHARE = 0.4  # of the steps, for a training that starts from an earlier model


@dataclass(frozen=True)
class JointSettings:
    encoder: str = _CHINESE_ENCODER
    seed: int = 0
    window: int = 256  # characters read at once

    encoder_size: EncoderSize = EncoderSize(layers=8, heads=8, neurons=1536)
    embedding_width: int = 0  # above 0: untrained embeddings stand in for the encoder
    lexicon: bool = True
    recurrent_cell: Literal["gru", "lstm"] = "lstm"
    width: int = 256  # of the states above the encoder
    attention_heads: int = 0  # 0: no self-attention
    relation_width: int = 0  # 0: no potential relations
    relation_gate: bool = False  # relation attention and the gate
    mentions: Literal["boundaries", "spans"] = "spans"
    pairing: Literal["biaffine", "bilstm", "distance"] = "distance"
    members: int = 1  # heads over the one encoder, trained apart, that vote

    dropout: float = 0.25
    token_dropout: float = 0.1  # the share of tokens hidden from the layers above the encoder
    swap_share: float = 0.15  # of the mentions, replaced at each step by another of their type
    averaging: bool = True  # of the weights over the steps; without it the rates fall to zero
    schedule: Schedule = Schedule(20, 2e-3, enough_steps=1700)
    min_steps: int = 150  # a small data set gets more epochs
    batch_size: int = 8

    def __post_init__(self) -> None:
        if self.embedding_width and not self.schedule.encoder_learning_rate:
            raise ValueError("Untrained embeddings cannot be frozen.")


PRESETS = {
    "fast": JointSettings(),
    "accurate": JointSettings(members=4),
    # Table 4 and section 4.1.2.
    "paper": JointSettings(
        encoder="microsoft/mdeberta-v3-base",
        window=128,
        encoder_size=EncoderSize(),
        lexicon=False,
        recurrent_cell="gru",
        width=600,
        attention_heads=8,
        relation_width=300,
        relation_gate=True,
        mentions="boundaries",
        pairing="biaffine",
        dropout=0.3,
        token_dropout=0.0,
        swap_share=0.0,
        averaging=False,
        schedule=Schedule(60, 1e-3, encoder_learning_rate=2e-5),
        batch_size=24,
    ),
}

# Table 9: what to change in `paper` to do without each module.
ABLATIONS: dict[str, dict[str, Any]] = {
    "pretrained encoder": {"embedding_width": 100},
    "self-attention": {"attention_heads": 0},
    "relation gate": {"relation_gate": False},
    "global pairing": {"pairing": "bilstm"},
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
