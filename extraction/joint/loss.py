"""The joint loss (Eq. 27), masked wherever nobody has judged."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, pad

from extraction.joint.inputs import Inputs
from extraction.joint.mentions import Spans
from extraction.joint.network import Head, Logits
from extraction.joint.targets import FALSE, TRUE, UNKNOWN, Targets, span_grid

# Not the batch's own length, which would make a triple in a short text count for more.
_USUAL_LENGTH = 170


def joint_loss(head: Head, logits: Logits, inputs: Inputs, targets: Targets) -> Tensor:
    present, candidates = inputs.has_character, logits.candidates
    rivals = candidates.present.shape[1] - targets.has_span.shape[1]

    types = pad(targets.types, (0, rivals), value=UNKNOWN)  # [batch, candidates]
    labelled = types != UNKNOWN
    # Spans are found before they are typed. So what a window says nothing of is told by the type
    # that the model would give each candidate.
    likeliest = torch.where(labelled, types, logits.types.argmax(-1))
    unsought = targets.added_types.gather(1, likeliest) & candidates.present & ~labelled
    spans = Spans(*(span_grid(candidates.spans, c, present.shape[1]) for c in (labelled, unsought)))
    losses = [
        head.finder.loss(logits.mentions, spans, present, targets),
        cross_entropy(logits.types.mT, types, ignore_index=UNKNOWN, reduction="sum"),
    ]
    if logits.whole is not None:
        losses.append(targets.loss(logits.whole, labelled, candidates.present & ~unsought))

    if not head.pairing.learns_from_rivals:
        candidates = candidates._replace(present=pad(targets.has_span, (0, rivals)))
    truth = pad(targets.pairs, (0, 0, 0, rivals, 0, rivals), value=UNKNOWN)
    rows = torch.arange(len(types), device=types.device)[:, None, None]
    added = targets.added_kinds[rows, likeliest[:, :, None], likeliest[:, None, :]]
    true, counted = truth == TRUE, candidates.pairs[..., None] & (~added | (truth != UNKNOWN))
    losses.append(targets.loss(logits.pairs, true, counted, false=truth == FALSE))  # Eq. 26

    if logits.relations is not None:
        stated = true.flatten(1, 2).any(1)  # [batch, relations]
        counted = stated | ~targets.added_kinds.flatten(1, 2).any(1)
        losses.append(targets.loss(logits.relations, stated, counted))  # Eq. 12
    return torch.stack(losses).sum() / (len(present) * _USUAL_LENGTH)
