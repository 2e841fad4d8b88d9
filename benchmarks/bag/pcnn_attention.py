"""The baseline: PCNN with selective attention (Lin et al., ACL 2016), at OpenNRE's settings."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from benchmarks.bag.trials import Claim
from extraction.bag.settings import PRESETS
from extraction.bag.tokens import Tokens, tokenise
from extraction.distant.arrays import Ints, unroll
from extraction.distant.candidates import Candidates, Instances
from extraction.distant.finding import find_matches
from extraction.distant.labelling import label
from extraction.distant.matching import Matcher
from extraction.distant.pairing import Reach
from extraction.types import Example, Fact, Schema

LENGTH, BATCH, EPOCHS = 128, 160, 4
WORD, POSITION, FILTERS = 50, 5, 230
WHOLE_SENTENCE = Reach(characters=10_000, mentions=10_000, nested=False)
_WORDS = replace(PRESETS["paper"], unit="words", word_edges=False)


class Padded(NamedTuple):
    ids: Tensor  # [instances, LENGTH]
    ends: Tensor  # [instances, 2]: the head's token and the tail's
    present: Tensor  # [instances, LENGTH]
    sizes: list[int]  # of the bags


class Network(nn.Module):
    def __init__(self, vocabulary: int, classes: int) -> None:
        super().__init__()
        self.words = nn.Embedding(vocabulary + 1, WORD)
        nn.init.normal_(self.words.weight, std=WORD**-0.5)
        self.positions = nn.ModuleList(nn.Embedding(2 * LENGTH, POSITION) for _ in range(2))
        self.convolution = nn.Conv1d(WORD + 2 * POSITION, FILTERS, 3, padding=1)
        self.dropout = nn.Dropout(0.5)
        self.classifier = nn.Linear(3 * FILTERS, classes)

    def forward(self, batch: Padded) -> tuple[Tensor, ...]:
        """Each bag's sentence vectors."""
        distances = torch.arange(LENGTH) - batch.ends.T[:, :, None]  # [2, instances, LENGTH]
        placed = (table(d + LENGTH) for table, d in zip(self.positions, distances, strict=True))
        features = self.convolution(torch.cat([self.words(batch.ids), *placed], -1).mT)
        piece = (distances > 0).sum(0).masked_fill(~batch.present, -1)[:, None]
        pooled = [(features - 100.0 * (piece != n)).max(-1).values for n in range(3)]
        return torch.split(self.dropout(torch.cat(pooled, 1).relu()), batch.sizes)

    def attended(self, sentences: Tensor) -> Tensor:
        """The logits of one bag as each class sees it: [asking class, classes]."""
        weights = (self.classifier.weight @ sentences.T).softmax(1)
        logits: Tensor = self.classifier(self.dropout(weights @ sentences))
        return logits


@dataclass
class PcnnAttention:
    schema: Schema
    matcher: Matcher
    vocabulary: Sequence[str]
    network: Network

    @classmethod
    def trained(
        cls, texts: Sequence[str], facts: Collection[Fact], schema: Schema
    ) -> "PcnnAttention":
        labelled = label([Example(text) for text in texts], facts, schema, WHOLE_SENTENCE)
        found = _once_a_sentence(labelled.candidates)
        print(f"PCNN+ATT: {len(found.instances.bag):,} instances in {found.bag_count:,} bags.")
        tokens = tokenise(found, _WORDS).without_rare()
        classes = torch.tensor(np.column_stack([~labelled.holds.any(1), labelled.holds]).argmax(1))
        torch.manual_seed(0)
        network = Network(len(tokens.vocabulary), len(schema.relations) + 1)
        optimiser = torch.optim.Adam(network.parameters(), 1e-3)
        for _ in range(EPOCHS):
            order = torch.randperm(len(classes)).numpy()
            for bags, batch in _batches(found, tokens, order):
                truth = classes[bags]
                asked = zip(network(batch), truth, strict=True)
                logits = torch.stack([network.attended(bag)[true] for bag, true in asked])
                optimiser.zero_grad()
                torch.autograd.backward(nn.functional.cross_entropy(logits, truth))
                optimiser.step()
        return cls(schema, labelled.matcher, tokens.vocabulary, network.eval())

    @torch.inference_mode()
    def scores(self, texts: Sequence[str]) -> dict[Claim, float]:
        corpus = [Example(text) for text in texts]
        matches = find_matches(corpus, self.matcher, self.schema, WHOLE_SENTENCE)
        found = _once_a_sentence(Candidates.of(matches, texts, self.schema))
        tokens = tokenise(found, _WORDS).in_vocabulary(self.vocabulary)
        scores, ends = {}, found.entities_of_bags().T
        for bags, batch in _batches(found, tokens, np.arange(found.bag_count)):
            for pair, sentences in zip(ends[bags], self.network(batch), strict=True):
                head, tail = (found.entities[end].name for end in pair)
                beliefs = self.network.attended(sentences).softmax(1).diagonal()[1:].tolist()
                for relation, belief in zip(self.schema.relations, beliefs, strict=True):
                    scores[head, relation, tail] = belief
        return scores


def _once_a_sentence(found: Candidates) -> Candidates:
    """The usual way: a pair that recurs within a sentence is one instance."""
    sentence = found.mentions.sentence[found.instances.head]
    _, kept = np.unique(np.stack([found.instances.bag, sentence]), axis=1, return_index=True)
    instances = Instances(*(column[kept] for column in found.instances))
    bag_starts = np.searchsorted(instances.bag, np.arange(found.bag_count + 1))
    return replace(found, instances=instances, bag_starts=bag_starts)


def _batches(candidates: Candidates, tokens: Tokens, order: Ints) -> Iterator[tuple[Ints, Padded]]:
    """A sentence is cut at LENGTH tokens, and an end beyond that moves to the last of them."""
    for bags in np.split(order, range(BATCH, len(order), BATCH)):
        sizes = candidates.bag_starts[bags + 1] - candidates.bag_starts[bags]
        bag, place = unroll(sizes)
        instances = candidates.bag_starts[bags][bag] + place
        pair = np.stack(
            [candidates.instances.head[instances], candidates.instances.tail[instances]], 1
        )
        sentence = candidates.mentions.sentence[pair[:, :1]]
        rows = tokens.sentence_starts[sentence] + np.arange(LENGTH)
        present = rows < tokens.sentence_starts[sentence + 1]
        ends = (tokens.mention_first[pair] - rows[:, :1]).clip(max=LENGTH - 1)
        ids, ends, mask = map(torch.tensor, (tokens.ids[rows * present] * present, ends, present))
        yield bags, Padded(ids, ends, mask, sizes.tolist())
