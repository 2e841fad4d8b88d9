"""Global entity pairing (section 3.4): a logit for each head, tail and relation."""

import torch
from torch import Tensor, nn

from extraction.joint.distances import DistanceEmbedding
from extraction.joint.representation import pick

_RARE = -3.0  # the logit that a pair starts training with, since few are related


class BiaffinePairing(nn.Module):
    """The paper's pairing. It sees what two mentions are, but not how far apart."""

    # The mean of two edges cannot tell a mention from one's start with another's end.
    learns_from_rivals = False

    def __init__(self, relations: int, width: int, relation_width: int) -> None:
        super().__init__()
        joined = width + relation_width
        self.bilinear = nn.Linear(joined, joined)  # W_e
        self.weight = nn.Parameter(torch.randn(relations, joined) / joined**0.5)  # W_er
        self.bias = nn.Parameter(torch.full((relations,), _RARE))

    def forward(self, states: Tensor, spans: Tensor, relation_vectors: Tensor) -> Tensor:
        first, last = spans.unbind(-1)
        entities = (pick(states, first) + pick(states, last)) / 2  # Eq. 23: [batch, spans, width]
        shape = (*first.shape, len(relation_vectors), -1)
        joined = torch.cat(  # Eq. 24: [batch, spans, relations, width + relation width]
            [entities[:, :, None].expand(shape), relation_vectors.expand(shape)], -1
        )
        heads = self.bilinear(joined) * self.weight
        # Eq. 25: [batch, heads, tails, relations]
        return torch.einsum("bhrd,btrd->bhtr", heads, joined) + self.bias


class DistancePairing(nn.Module):
    """One hidden layer over the two mentions and the signed gap between them."""

    learns_from_rivals = True

    def __init__(self, relations: int, width: int) -> None:
        super().__init__()
        hidden = width // 2
        self.roles = nn.Linear(width, 4 * hidden)
        self.gap = DistanceEmbedding(hidden)
        self.classifier = nn.Linear(hidden, relations)
        nn.init.constant_(self.classifier.bias, _RARE)

    def forward(self, vectors: Tensor, spans: Tensor) -> Tensor:
        head, tail, head_factor, tail_factor = self.roles(vectors).chunk(4, -1)
        first, last = spans.unbind(-1)
        ahead = (first[:, None, :] - last[:, :, None]).clamp(min=0)  # [batch, heads, tails]
        hidden = (
            head[:, :, None]
            + tail[:, None]
            + head_factor[:, :, None] * tail_factor[:, None]
            + self.gap(ahead - ahead.mT)  # 0 where the two overlap
        )  # [batch, heads, tails, hidden]
        logits: Tensor = self.classifier(hidden.relu())
        return logits  # [batch, heads, tails, relations]
