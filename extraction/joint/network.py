"""The modules joined into one network (Fig. 1)."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from extraction.joint.candidates import Candidates, likely, marked_and_rivals
from extraction.joint.encoder import Encoder
from extraction.joint.inputs import Inputs
from extraction.joint.mentions import BoundaryTagger, SpanScorer, SpanVectors, possible_spans
from extraction.joint.pairing import BiaffinePairing, DistancePairing, RecurrentPairing
from extraction.joint.relations import PotentialRelations
from extraction.joint.representation import Representation
from extraction.joint.settings import JointSettings
from extraction.joint.targets import Targets
from extraction.types import Schema

_CHARACTERS_PER_CANDIDATE = 3


class Reading(NamedTuple):
    states: Tensor  # [batch, characters, width]
    relations: Tensor | None
    mentions: Tensor


class Logits(NamedTuple):
    relations: Tensor | None  # [batch, relations]
    mentions: Tensor  # in the finder's own shape
    candidates: Candidates
    whole: Tensor | None  # [batch, candidates]: whether the start and the end belong together
    types: Tensor  # [batch, candidates, types]
    pairs: Tensor  # [batch, heads, tails, relations]


class Head(nn.Module):
    """Everything above the encoder."""

    def __init__(self, encoder_width: int, schema: Schema, settings: JointSettings) -> None:
        super().__init__()
        width, relations = settings.width, len(schema.relations)
        self.representation = Representation(encoder_width, len(schema.entity_types), settings)
        self.potential = (
            PotentialRelations(relations, width, settings.relation_width, settings.relation_gate)
            if settings.relation_width
            else None
        )
        self.finder = SpanScorer(width) if settings.mentions == "spans" else BoundaryTagger(width)
        self.span_vectors = SpanVectors(width)
        # In place of the nearest end for each start, which loses nested mentions.
        self.wholeness = nn.Linear(width, 1) if settings.mentions == "boundaries" else None
        self.typing = nn.Linear(width, len(schema.entity_types))
        self.pairing: DistancePairing | BiaffinePairing | RecurrentPairing
        if settings.pairing == "biaffine":
            self.pairing = BiaffinePairing(relations, width, settings.relation_width)
        else:
            kind = DistancePairing if settings.pairing == "distance" else RecurrentPairing
            self.pairing = kind(relations, width)

    def forward(self, encoded: Tensor, inputs: Inputs, targets: Targets) -> Logits:
        """For training."""
        reading = self.read(encoded, inputs)
        scores = self.span_scores(reading.mentions, inputs)
        return self.relate(reading, marked_and_rivals(scores, targets))

    def read(self, encoded: Tensor, inputs: Inputs) -> Reading:
        states = self.representation(encoded, inputs)
        relations, fused = None, states
        if self.potential:
            relations, fused = self.potential(states, inputs.has_character)
        return Reading(states, relations, self.finder(fused))

    def span_scores(self, mentions: Tensor, inputs: Inputs) -> Tensor:
        scores = self.finder.log_probabilities(mentions.detach())  # [batch, first, last]
        return scores.masked_fill(~possible_spans(inputs.has_character), -torch.inf)

    def relate(self, reading: Reading, candidates: Candidates) -> Logits:
        states, relations, mentions = reading
        vectors = self.span_vectors(states, candidates.spans)  # [batch, candidates, width]
        whole = self.wholeness(vectors)[..., 0] if self.wholeness else None
        if isinstance(self.pairing, BiaffinePairing):
            assert self.potential, "biaffine pairing needs the relation vectors"
            pairs = self.pairing(states, candidates.spans, self.potential.vectors)
        else:
            pairs = self.pairing(states, vectors, candidates)
        return Logits(relations, mentions, candidates, whole, self.typing(vectors), pairs)


class Network(nn.Module):
    """One encoder under one head, or under several that vote."""

    def __init__(self, encoder: Encoder, schema: Schema, settings: JointSettings) -> None:
        super().__init__()
        self.window = min(settings.window, encoder.capacity)
        self.encoder = encoder
        self.heads = [Head(encoder.width, schema, settings) for _ in range(settings.members)]
        self.members = nn.ModuleList(self.heads)

    @property
    def device(self) -> torch.device:
        return self.heads[0].typing.weight.device

    def forward(self, encoded: Tensor, inputs: Inputs) -> Logits:
        """For extraction. The heads agree on the candidates, and then each judges them."""
        readings = [head.read(encoded, inputs) for head in self.heads]
        mentions = _mean([reading.mentions for reading in readings])
        scores = self.heads[0].span_scores(mentions, inputs)
        candidates = likely(scores, self.window // _CHARACTERS_PER_CANDIDATE)
        votes = [h.relate(r, candidates) for h, r in zip(self.heads, readings, strict=True)]
        relations, _, _, whole, types, pairs = zip(*votes, strict=True)
        return Logits(
            None if relations[0] is None else _mean(relations),
            mentions,
            candidates,
            None if whole[0] is None else _mean(whole),
            _mean(types),
            _mean(pairs),
        )


def _mean(logits: Sequence[Tensor]) -> Tensor:
    return logits[0] if len(logits) == 1 else torch.stack(list(logits)).mean(0)
