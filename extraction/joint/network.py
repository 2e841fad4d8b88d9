"""The modules joined into one network (Fig. 1)."""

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


class Logits(NamedTuple):
    relations: Tensor | None  # [batch, relations]
    mentions: Tensor  # in the finder's own shape
    candidates: Candidates
    whole: Tensor | None  # [batch, candidates]: whether the start and the end belong together
    types: Tensor  # [batch, candidates, types]
    pairs: Tensor  # [batch, heads, tails, relations]


class Network(nn.Module):
    def __init__(self, encoder: Encoder, schema: Schema, settings: JointSettings) -> None:
        super().__init__()
        width, relations = settings.width, len(schema.relations)
        self.window = min(settings.window, encoder.capacity)
        self.encoder = encoder
        self.representation = Representation(encoder.width, len(schema.entity_types), settings)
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

    @property
    def device(self) -> torch.device:
        return self.typing.weight.device

    def forward(self, encoded: Tensor, inputs: Inputs, targets: Targets | None = None) -> Logits:
        states = self.representation(encoded, inputs)  # [batch, characters, width]
        relations, fused = None, states
        if self.potential:
            relations, fused = self.potential(states, inputs.has_character)
        mentions = self.finder(fused)

        scores = self.finder.log_probabilities(mentions.detach())  # [batch, first, last]
        scores = scores.masked_fill(~possible_spans(inputs.has_character), -torch.inf)
        if targets is None:
            candidates = likely(scores, self.window // _CHARACTERS_PER_CANDIDATE)
        else:
            candidates = marked_and_rivals(scores, targets)

        vectors = self.span_vectors(states, candidates.spans)  # [batch, candidates, width]
        whole = self.wholeness(vectors)[..., 0] if self.wholeness else None
        if isinstance(self.pairing, BiaffinePairing):
            assert self.potential, "biaffine pairing needs the relation vectors"
            pairs = self.pairing(states, candidates.spans, self.potential.vectors)
        else:
            pairs = self.pairing(states, vectors, candidates)
        return Logits(relations, mentions, candidates, whole, self.typing(vectors), pairs)
