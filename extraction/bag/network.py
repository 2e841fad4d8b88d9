"""Embeddings (Eq. 1 and 4), the gate, the PCNN and the classifier (Eq. 14 and 15), put together."""

import torch
from torch import Tensor, nn

from extraction.bag.batches import Batch
from extraction.bag.gate import OntologyGate
from extraction.bag.pcnn import PiecewiseConvolution
from extraction.bag.settings import BagSettings
from extraction.bag.tokens import PLACES_IN_WORD, UNKNOWN
from extraction.distant.candidates import allowed_classes
from extraction.types import Schema

WORD_SPREAD = 0.3  # the standard deviation that word vectors start with


class BagNetwork(nn.Module):
    allowed: Tensor  # [head type, tail type, class]

    def __init__(self, settings: BagSettings, schema: Schema, vocabulary_size: int) -> None:
        super().__init__()
        self.settings = settings
        word, small, types = settings.word_size, settings.position_size, len(schema.entity_types)
        self.register_buffer("allowed", torch.as_tensor(allowed_classes(schema)), persistent=False)

        self.words = nn.Embedding(vocabulary_size + 1, word)
        nn.init.normal_(self.words.weight, std=WORD_SPREAD)
        self.from_head = nn.Embedding(2 * settings.farthest_position + 1, small)
        self.from_tail = nn.Embedding(2 * settings.farthest_position + 1, small)
        size = word + 2 * small
        if settings.word_edges:
            self.place_in_word = nn.Embedding(PLACES_IN_WORD, small)
            size += small
        if settings.pair == "types":
            self.types = nn.Embedding(types, word)  # Eq. 4: a linear map of a one-hot vector
            nn.init.normal_(self.types.weight, std=WORD_SPREAD)  # or they would drown the words
        if settings.gate:
            self.gate = OntologyGate(word, size)
            size = self.gate.output_size
        elif settings.pair != "none":
            size += 2 * word
        self.pcnn = PiecewiseConvolution(size, settings.filters, settings.window, settings.pieces)
        self.dropout = nn.Dropout(settings.dropout)
        self.classifier = nn.Linear(self.pcnn.output_size, len(schema.relations) + 1)

    def forward(self, batch: Batch) -> Tensor:
        """One vector for each instance: [instances, size]."""
        ids, farthest = batch.ids, self.settings.farthest_position
        if self.training and self.settings.token_dropout:
            dropped = torch.rand(ids.shape, device=ids.device) < self.settings.token_dropout
            ids = ids.masked_fill(dropped, UNKNOWN)
        words = self.words(ids)  # [tokens, word]
        parts = [
            words,
            self.from_head(batch.from_head.clamp(-farthest, farthest) + farthest),
            self.from_tail(batch.from_tail.clamp(-farthest, farthest) + farthest),
        ]
        if self.settings.word_edges:
            parts.append(self.place_in_word(batch.place_in_word))
        vectors = torch.cat(parts, dim=1)  # [tokens, size], Eq. 1
        if self.settings.gate:
            vectors = self.gate(words, self._pair(batch, words), vectors)
        elif self.settings.pair != "none":
            vectors = torch.cat([vectors, self._pair(batch, words)], dim=1)
        sentences: Tensor = self.pcnn(vectors, batch.instance, batch.piece_starts)
        return sentences

    def _pair(self, batch: Batch, words: Tensor) -> Tensor:
        """[tokens, 2 * word]. Without types or names, the gate has only the token to go by."""
        if self.settings.pair == "none":
            return words.repeat(1, 2)
        by_type = self.settings.pair == "types"
        pair: Tensor = self.types(batch.types) if by_type else self.words(batch.names)
        return pair.flatten(1).index_select(0, batch.instance)

    def allowed_for(self, types: Tensor) -> Tensor:
        """[rows, 2] types of head and tail to [rows, classes]."""
        return self.allowed[types[:, 0], types[:, 1]]

    def classify(self, vectors: Tensor, allowed: Tensor) -> Tensor:
        """Eq. 14 and 15, over the classes that the ontology allows: log p, [rows, classes]."""
        if self.settings.bag == "mean":
            # Unit vectors would need weights too large to reach in a short training.
            vectors = vectors * self.pcnn.output_size**0.5
        scores: Tensor = self.classifier(self.dropout(vectors))
        return scores.masked_fill(~allowed, -torch.inf).log_softmax(dim=1)


class Ensemble(nn.Module):
    def __init__(self, settings: BagSettings, schema: Schema, vocabulary_size: int) -> None:
        super().__init__()
        self.members = [
            BagNetwork(settings, schema, vocabulary_size) for _ in range(settings.members)
        ]
        self.networks = nn.ModuleList(self.members)  # the same, where torch can see them
