"""The modules joined into one network (Fig. 1)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from extraction.joint.candidates import Candidates, likely, marked_and_rivals
from extraction.joint.encoder import Encoder
from extraction.joint.inputs import Inputs
from extraction.joint.mentions import BoundaryTagger, SpanScorer, SpanVectors, possible_spans
from extraction.joint.pairing import BiaffinePairing, DistancePairing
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
        self.representation = Representation(encoder.width, settings)
        self.potential = (
            PotentialRelations(relations, width, settings.relation_width)
            if settings.relation_width
            else None
        )
        self.finder = SpanScorer(width) if settings.mentions == "spans" else BoundaryTagger(width)
        self.span_vectors = SpanVectors(width)
        # In place of the nearest end for each start, which loses nested mentions.
        self.wholeness = nn.Linear(width, 1) if settings.mentions == "boundaries" else None
        self.typing = nn.Linear(width, len(schema.entity_types))
        self.pairing = (
            DistancePairing(relations, width)
            if settings.pairing == "distance"
            else BiaffinePairing(relations, width, settings.relation_width)
        )

    @property
    def device(self) -> torch.device:
        return self.typing.weight.device

    def mixed_precision(self) -> torch.autocast:
        """bf16 where the hardware has it: emulated, it is slower than fp32."""
        if self.device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu._is_avx512_bf16_supported()  # older torch has no public name for it
        return torch.autocast(self.device.type, torch.bfloat16, enabled=native)

    def encode(self, inputs: Inputs) -> Tensor:
        """The encoder is nearly all of the work, so the layers above it can stay in fp32."""
        with self.mixed_precision():
            encoded: Tensor = self.encoder(inputs.ids, inputs.has_token)
        return encoded.float()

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
        if isinstance(self.pairing, DistancePairing):
            pairs = self.pairing(states, vectors, candidates)
        else:
            assert self.potential, "biaffine pairing needs the relation vectors"
            pairs = self.pairing(states, candidates.spans, self.potential.vectors)
        return Logits(relations, mentions, candidates, whole, self.typing(vectors), pairs)
