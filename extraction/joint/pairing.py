"""Global entity pairing (section 3.4): a logit for each head, tail and relation."""

import torch
from torch import Tensor, nn

from extraction.joint.candidates import Candidates
from extraction.joint.distances import DistanceEmbedding
from extraction.joint.representation import pick

_RARE = -3.0  # the logit that a pair starts training with, since few are related
_HIDDEN = 96
_COUNTERS = 16
_PACE = 5  # Adam moves a weight by about the learning rate a step; these few have far to go
_SUREST = 10.0  # beyond this logit, rounding would lose the other pairs' odds


def _entities(states: Tensor, spans: Tensor) -> Tensor:
    first, last = spans.unbind(-1)
    return (pick(states, first) + pick(states, last)) / 2  # Eq. 23: [batch, spans, width]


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
        entities = _entities(states, spans)
        shape = (*spans.shape[:2], len(relation_vectors), -1)
        joined = torch.cat(  # Eq. 24: [batch, spans, relations, width + relation width]
            [entities[:, :, None].expand(shape), relation_vectors.expand(shape)], -1
        )
        heads = self.bilinear(joined) * self.weight
        # Eq. 25: [batch, heads, tails, relations]
        return torch.einsum("bhrd,btrd->bhtr", heads, joined) + self.bias


class RecurrentPairing(nn.Module):
    """The ablation without global pairing: a BiLSTM reads each head and then its tail."""

    learns_from_rivals = False

    def __init__(self, relations: int, width: int) -> None:
        super().__init__()
        self.narrow = nn.Linear(width, _HIDDEN)
        self.reader = nn.LSTM(_HIDDEN, _HIDDEN // 2, bidirectional=True)
        self.classifier = nn.Linear(_HIDDEN, relations)
        nn.init.constant_(self.classifier.bias, _RARE)

    def forward(self, states: Tensor, vectors: Tensor, candidates: Candidates) -> Tensor:
        entities = self.narrow(_entities(states, candidates.spans))
        heads = entities[:, :, None].expand(-1, -1, entities.shape[1], -1)
        pairs = torch.stack([heads, heads.transpose(1, 2)])
        _, (finals, _) = self.reader(pairs.flatten(1, 3))  # [directions, pairs, hidden / 2]
        logits: Tensor = self.classifier(torch.cat(list(finals), -1))
        return logits.view(*pairs.shape[1:4], -1)  # [batch, heads, tails, relations]


class DistancePairing(nn.Module):
    """One hidden layer over two mentions, their distance and what stands between them."""

    learns_from_rivals = True

    def __init__(self, relations: int, width: int) -> None:
        super().__init__()
        self.roles = nn.Linear(width, 4 * _HIDDEN)
        self.gap = DistanceEmbedding(_HIDDEN)
        self.counters = nn.Linear(width, _COUNTERS)
        nn.init.constant_(self.counters.bias, -2)
        self.between = nn.Linear(_COUNTERS, _HIDDEN)
        self.classifier = nn.Linear(_HIDDEN, relations)
        nn.init.constant_(self.classifier.bias, _RARE)
        self.rivalry = nn.Parameter(torch.tensor([[0.5], [0.2]]).repeat(1, relations) / _PACE)

    def forward(self, states: Tensor, vectors: Tensor, candidates: Candidates) -> Tensor:
        head, tail, head_factor, tail_factor = self.roles(vectors).chunk(4, -1)
        first, last = candidates.spans.unbind(-1)
        ahead = (first[:, None, :] - last[:, :, None]).clamp(min=0)  # [batch, heads, tails]
        # [batch, heads, tails, hidden], the largest tensor of all, so it is summed in place.
        hidden = self.gap(ahead - ahead.mT)  # 0 where the two overlap
        hidden += self.between(self._count_between(states, first, last).log1p())
        hidden.add_(head[:, :, None]).add_(tail[:, None])
        hidden.addcmul_(head_factor[:, :, None], tail_factor[:, None])
        return self._compete(self.classifier(hidden.relu_()), candidates)

    def _count_between(self, states: Tensor, first: Tensor, last: Tensor) -> Tensor:
        """Each counter learns what to count, such as commas or other mentions."""
        marks = self.counters(states).sigmoid()  # [batch, characters, counters]
        totals = marks.cumsum(1)
        ahead = (pick(totals - marks, first)[:, None] - pick(totals, last)[:, :, None]).relu()
        return ahead + ahead.transpose(1, 2)  # [batch, heads, tails, counters]

    def _compete(self, logits: Tensor, candidates: Candidates) -> Tensor:
        """Lower a pair whose tail has a likelier head, or whose head has a likelier tail."""
        odds = logits.clamp(max=_SUREST).exp() * candidates.pairs[..., None]
        for weight, side in zip(self.rivalry * _PACE, (1, 2), strict=True):
            others = (odds.sum(side, keepdim=True) - odds).clamp(min=0)
            logits = logits - weight * others.log1p()
        return logits  # [batch, heads, tails, relations]
