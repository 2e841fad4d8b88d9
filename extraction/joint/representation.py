"""Semantic representation (section 3.2): BiGRU and self-attention over the encoder's states."""

import torch
from torch import Tensor, nn

from extraction.joint.inputs import Inputs
from extraction.joint.settings import JointSettings
from extraction.joint.tokens import NO_PLACE


def pick(states: Tensor, positions: Tensor) -> Tensor:
    """Each row's states at its positions: [batch, positions, width]."""
    return states.gather(1, positions[..., None].expand(-1, -1, states.shape[-1]))


class Representation(nn.Module):
    def __init__(self, encoder_width: int, settings: JointSettings) -> None:
        super().__init__()
        width, heads = settings.width, settings.attention_heads
        # On a CPU torch has a fused kernel for the LSTM, and none for the GRU.
        cell = nn.GRU if settings.recurrent_cell == "gru" else nn.LSTM
        self.rightwards = cell(encoder_width, width // 2, batch_first=True)
        self.leftwards = cell(encoder_width, width // 2, batch_first=True)
        self.attention = nn.MultiheadAttention(width, heads, batch_first=True) if heads else None
        self.from_token_start = nn.Embedding(NO_PLACE + 1, width)
        self.from_token_end = nn.Embedding(NO_PLACE + 1, width)
        for places in (self.from_token_start, self.from_token_end):
            nn.init.normal_(places.weight, std=0.1)
        self.dropout = nn.Dropout(settings.dropout)
        self.token_dropout = settings.token_dropout

    def forward(self, encoded: Tensor, inputs: Inputs) -> Tensor:
        states = self._recur(self._thin(encoded), inputs.has_token)  # [batch, tokens, width]
        if self.attention:
            attended, _ = self.attention(  # Eq. 7-9
                states, states, states, key_padding_mask=~inputs.has_token, need_weights=False
            )
            # Attention alone starts as an average, in which every token looks the same.
            states = states + attended
        before, after = inputs.places.unbind(-1)
        places = self.from_token_start(before) + self.from_token_end(after)
        characters: Tensor = pick(self.dropout(states), inputs.owners) + places
        return characters  # H: [batch, characters, width]

    def _thin(self, encoded: Tensor) -> Tensor:
        """Drop whole features and whole tokens: a mask for every number is slow to draw."""
        if not self.training:
            return encoded
        features: Tensor = self.dropout(torch.ones_like(encoded[:, :1]))
        return encoded * features * (torch.rand_like(encoded[..., :1]) >= self.token_dropout)

    def _recur(self, encoded: Tensor, present: Tensor) -> Tensor:
        # Mirroring each row keeps its padding last, and is much faster than a packed sequence.
        positions = torch.arange(present.shape[1], device=present.device)
        mirror = (present.sum(1, keepdim=True) - 1 - positions) % len(positions)  # [batch, tokens]
        rightwards, _ = self.rightwards(encoded)  # Eq. 2-5: [batch, tokens, width / 2]
        leftwards, _ = self.leftwards(pick(encoded, mirror))
        return torch.cat([rightwards, pick(leftwards, mirror)], -1)  # Eq. 6
