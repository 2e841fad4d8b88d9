"""The modules joined into one network (Fig. 1)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from extraction.joint.encoder import Encoder
from extraction.joint.inputs import Inputs
from extraction.joint.mentions import BoundaryTagger, SpanScorer, SpanVectors, possible_spans
from extraction.joint.pairing import BiaffinePairing, DistancePairing
from extraction.joint.relations import PotentialRelations
from extraction.joint.representation import Representation
from extraction.joint.settings import JointSettings
from extraction.joint.targets import Targets
from extraction.types import Schema

_RIVALS = 12  # the model's own best spans, which training pairs beside the marked ones
_CHARACTERS_PER_CANDIDATE = 3
_LEAST_LOG_PROBABILITY = -6.0


class Candidates(NamedTuple):
    spans: Tensor  # [batch, candidates, 2]: first and last character
    present: Tensor  # [batch, candidates]
    log_probabilities: Tensor  # [batch, candidates]

    @property
    def pairs(self) -> Tensor:
        """Every ordered pair of two different candidates: [batch, heads, tails]."""
        itself = torch.eye(self.present.shape[1], dtype=torch.bool, device=self.present.device)
        return self.present[:, :, None] & self.present[:, None, :] & ~itself


class Logits(NamedTuple):
    relations: Tensor | None  # [batch, relations]
    mentions: Tensor  # in the finder's own shape
    candidates: Candidates
    types: Tensor  # [batch, candidates, types + 1]: the last is "no mention"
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
        self.typing = nn.Linear(width, len(schema.entity_types) + 1)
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
        candidates = (
            self._likely(scores) if targets is None else _marked_and_rivals(scores, targets)
        )

        vectors = self.span_vectors(states, candidates.spans)
        if isinstance(self.pairing, DistancePairing):
            pairs = self.pairing(vectors, candidates.spans)
        else:
            assert self.potential, "biaffine pairing needs the relation vectors"
            pairs = self.pairing(states, candidates.spans, self.potential.vectors)
        return Logits(relations, mentions, candidates, self.typing(vectors), pairs)

    def _likely(self, scores: Tensor) -> Candidates:
        scores = scores.masked_fill(scores < _LEAST_LOG_PROBABILITY, -torch.inf)
        most = int(scores.isfinite().sum((1, 2)).max())
        return _best(scores, min(max(1, most), self.window // _CHARACTERS_PER_CANDIDATE))


def _best(scores: Tensor, count: int) -> Candidates:
    characters = scores.shape[1]
    best, cells = scores.flatten(1).topk(min(count, characters**2))
    spans = torch.stack([cells // characters, cells % characters], -1)
    return Candidates(spans, best.isfinite(), best)


def _marked_and_rivals(scores: Tensor, targets: Targets) -> Candidates:
    """Marked spans come first, so a candidate's index is its slot in the targets."""
    is_marked = targets.span_grid(targets.has_span, scores.shape[1])
    rivals = _best(scores.masked_fill(is_marked, -torch.inf), _RIVALS)
    marked = Candidates(targets.spans, targets.has_span, scores.new_zeros(targets.has_span.shape))
    return Candidates(*(torch.cat(both, 1) for both in zip(marked, rivals, strict=True)))
