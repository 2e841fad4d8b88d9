"""Semantic representation (section 3.2): BiGRU and self-attention over the encoder's states."""

from collections.abc import Iterable

import torch
from torch import Tensor, nn

from extraction.joint.inputs import Inputs
from extraction.joint.lexicon import HINTS_PER_TYPE
from extraction.joint.settings import JointSettings
from extraction.joint.tokens import NO_PLACE


def pick(states: Tensor, positions: Tensor) -> Tensor:
    """Each row's states at its positions: [batch, positions, width]."""
    rows = torch.arange(len(states), device=states.device)[:, None] * states.shape[1]
    return nn.functional.embedding(positions + rows, states.flatten(0, 1))  # faster than gather


class Representation(nn.Module):
    def __init__(self, encoder_width: int, types: int, settings: JointSettings) -> None:
        super().__init__()
        width, heads = settings.width, settings.attention_heads
        hints = HINTS_PER_TYPE * types
        self.hints = nn.Linear(hints, encoder_width, bias=False) if settings.lexicon else None
        if self.hints:
            nn.init.normal_(self.hints.weight, std=0.5)
        # On a CPU torch has a fused kernel for the LSTM, and none for the GRU.
        cell = nn.GRU if settings.recurrent_cell == "gru" else nn.LSTM
        self.rightwards = cell(encoder_width, width // 2, batch_first=True)
        self.leftwards = cell(encoder_width, width // 2, batch_first=True)
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True) if heads else None
        self.from_token_start = nn.Embedding(NO_PLACE + 1, width)
        self.from_token_end = nn.Embedding(NO_PLACE + 1, width)
        for places in (self.from_token_start, self.from_token_end):
            nn.init.normal_(places.weight, std=0.1)
        self.dropout, self.token_dropout = settings.dropout, settings.token_dropout

    def forward(self, encoded: Tensor, inputs: Inputs) -> Tensor:
        states = self._drop(encoded, self.dropout, self.token_dropout)
        if self.hints and inputs.hints is not None:
            states = states + self.hints(self._drop(inputs.hints, 0, self.token_dropout))
        states = self._recur(states, inputs.has_token)  # [batch, tokens, width]
        if self.attention:
            attended, _ = self.attention(  # Eq. 7-9
                states, states, states, key_padding_mask=~inputs.has_token, need_weights=False
            )
            # Attention alone starts as an average, in which every token looks the same.
            states = states + attended
        before, after = inputs.places.unbind(-1)
        places = self.from_token_start(before) + self.from_token_end(after)
        characters: Tensor = pick(self._drop(states, self.dropout, 0), inputs.owners) + places
        return characters  # H: [batch, characters, width]

    def ignore_unseen(self, hints: Iterable[Tensor]) -> None:
        """A kind of hint that no lesson has would keep its random weights, and be noise."""
        if self.hints:
            seen = torch.stack([rows.any(0) for rows in hints]).any(0)
            self.hints.weight.detach().mul_(seen.to(self.hints.weight.device))

    def _drop(self, states: Tensor, features: float, tokens: float) -> Tensor:
        """Drop whole features and whole tokens: a mask for every number is slow to draw."""
        if not self.training:
            return states
        states = states * nn.functional.dropout(torch.ones_like(states[:, :1]), features)
        return states * (torch.rand_like(states[..., :1]) >= tokens) if tokens else states

    def _recur(self, encoded: Tensor, present: Tensor) -> Tensor:
        # Mirroring each row keeps its padding last, and is much faster than a packed sequence.
        positions = torch.arange(present.shape[1], device=present.device)
        mirror = (present.sum(1, keepdim=True) - 1 - positions) % len(positions)  # [batch, tokens]
        rightwards, _ = self.rightwards(encoded)  # Eq. 2-5: [batch, tokens, width / 2]
        leftwards, _ = self.leftwards(pick(encoded, mirror))
        return torch.cat([rightwards, pick(leftwards, mirror)], -1)  # Eq. 6
