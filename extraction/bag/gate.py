"""The ontology gate (section 4.2, Eq. 5 to 8)."""

import torch
from torch import Tensor, nn


class OntologyGate(nn.Module):
    """Blends, for each token, a view that knows the pair's types with one that knows positions."""

    def __init__(self, word_size: int, positioned_size: int) -> None:
        super().__init__()
        self.output_size = 3 * word_size
        # Two layers, as the text says. Eq. 6 as printed would hold the gate within 0.27 to 0.73.
        self.hidden = nn.Linear(self.output_size, word_size)
        self.opening = nn.Linear(word_size, self.output_size)
        self.projection = nn.Linear(positioned_size, self.output_size)

    def forward(self, words: Tensor, pair: Tensor, positioned: Tensor) -> Tensor:
        """`words` is [tokens, word], `pair` [tokens, 2 * word], `positioned` Eq. 1's vectors."""
        typed = torch.cat([words, pair], dim=1)  # [tokens, 3 * word], Eq. 5
        gate = self.opening(self.hidden(typed).tanh()).sigmoid()  # Eq. 6
        placed = self.projection(positioned).tanh()  # Eq. 7
        return torch.lerp(placed, typed, gate)  # Eq. 8: gate * typed + (1 - gate) * placed
