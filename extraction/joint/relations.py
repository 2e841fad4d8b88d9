"""Potential relations, and the attention and gate that fuse them into the text (section 3.3)."""

import torch
from torch import Tensor, nn

_RELATION_THRESHOLD = 0.9  # Table 4


class PotentialRelations(nn.Module):
    def __init__(self, relations: int, width: int, relation_width: int, gated: bool) -> None:
        super().__init__()
        self.gated = gated
        self.classifier = nn.Linear(width, relations)
        self.vectors = nn.Parameter(torch.randn(relations, relation_width) * 0.1)  # V
        self.query = nn.Linear(width, relation_width)
        self.key = nn.Linear(relation_width, relation_width)
        self.fuse = nn.Linear(width + relation_width, width)
        # Eq. 17 joins two halves, which together must match Eq. 18.
        self.sentence_gate = nn.Linear(width, width // 2)
        self.relation_gate = nn.Linear(width, width // 2)
        self.retain = nn.Linear(width, width)

    def forward(self, states: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of each relation, and the states fused with the potential ones."""
        weights = present / present.sum(1, keepdim=True)
        sentence = (states * weights[..., None]).sum(1)  # Eq. 10: [batch, width]
        logits = self.classifier(sentence)  # Eq. 11: [batch, relations]
        if not self.gated:
            return logits, states
        potential = logits.sigmoid() > _RELATION_THRESHOLD
        return logits, self._gate(sentence, self._attend(states, potential))

    def _attend(self, states: Tensor, potential: Tensor) -> Tensor:
        queries = self.query(states)  # Eq. 13: [batch, characters, relation width]
        keys = self.key(self.vectors)  # Eq. 14: [relations, relation width]
        scores = queries @ keys.T / keys.shape[1] ** 0.5  # [batch, characters, relations]
        allowed = potential[:, None]
        # A text without a potential relation attends to nothing.
        attention = scores.masked_fill(~allowed, -1e4).softmax(-1) * allowed
        attended = attention @ self.vectors  # Eq. 15: [batch, characters, relation width]
        fused: Tensor = self.fuse(torch.cat([states, attended], -1))  # Eq. 16
        return fused  # [batch, characters, width]

    def _gate(self, sentence: Tensor, fused: Tensor) -> Tensor:
        of_relations = self.relation_gate(fused)  # [batch, characters, width / 2]
        of_sentence = self.sentence_gate(sentence)[:, None].expand_as(of_relations)
        gate = torch.cat([of_sentence, of_relations], -1).sigmoid()  # Eq. 17
        retained = gate * torch.tanh(self.retain(fused))  # Eq. 18
        return fused * retained  # Eq. 19: [batch, characters, width]
