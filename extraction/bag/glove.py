"""GloVe word vectors (section 4.1.1): Pennington, Socher and Manning, EMNLP 2014."""

import numpy as np
import torch
from torch import Tensor, nn

from extraction.bag.tokens import Tokens
from extraction.distant.arrays import Floats, Ints
from extraction.distant.watch import Watch, unwatched

_WINDOW = 5
_MOST_TOKENS = 3_000_000  # bounds the table of co-occurrences, and so memory and time
_FULL_WEIGHT_FROM = 20.0  # x_max; the usual 100 suits corpora of billions of words
_BATCH = 8192


def co_occurrences(tokens: Tokens) -> tuple[Ints, Ints, Floats]:
    """Word, neighbour and count, both ways. Neighbours d apart in one sentence count 1/d."""
    ids = tokens.ids[:_MOST_TOKENS].astype(np.int64)
    sentence = np.searchsorted(tokens.sentence_starts, np.arange(len(ids)), side="right")
    size = len(tokens.vocabulary) + 1
    cells, weights = [], []
    for distance in range(1, _WINDOW + 1):
        together = sentence[distance:] == sentence[:-distance]
        left, right = ids[:-distance][together], ids[distance:][together]
        both_ways = np.concatenate([left * size + right, right * size + left])
        cell, count = np.unique(both_ways, return_counts=True)
        cells.append(cell)
        weights.append(count / distance)
    cell, index = np.unique(np.concatenate(cells), return_inverse=True)
    return cell // size, cell % size, np.bincount(index, np.concatenate(weights)).astype(float)


def train_glove(
    tokens: Tokens, size: int, epochs: int, device: torch.device, watch: Watch = unwatched
) -> Tensor:
    """[vocabulary + 1, size]."""
    word, neighbour, count = (torch.as_tensor(c, device=device) for c in co_occurrences(tokens))
    target = count.log().float()
    weight = (count / _FULL_WEIGHT_FROM).clamp(max=1).pow(0.75).float()
    # The last column of each table is the bias.
    words, neighbours = (
        nn.Parameter((torch.rand(len(tokens.vocabulary) + 1, size + 1, device=device) - 0.5) / size)
        for _ in range(2)
    )
    optimiser = torch.optim.Adam([words, neighbours], lr=0.03, fused=True)
    for epoch in range(epochs):
        batches = torch.split(torch.randperm(len(word), device=device), _BATCH)
        for index, rows in enumerate(batches):
            watch((epoch + index / len(batches)) / epochs)
            left = words.index_select(0, word[rows])  # [batch, size + 1]
            right = neighbours.index_select(0, neighbour[rows])
            estimate = (left[:, :-1] * right[:, :-1]).sum(dim=1) + left[:, -1] + right[:, -1]
            optimiser.zero_grad()
            torch.autograd.backward((weight[rows] * (estimate - target[rows]).square()).mean())
            optimiser.step()
    return (words + neighbours).detach()[:, :-1]
