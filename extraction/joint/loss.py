"""The joint loss (Eq. 27), masked wherever nobody has judged."""

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, pad

from extraction.joint.inputs import Inputs
from extraction.joint.network import Logits, Network
from extraction.joint.targets import FALSE, TRUE, UNKNOWN, Targets


def joint_loss(network: Network, logits: Logits, inputs: Inputs, targets: Targets) -> Tensor:
    present = inputs.has_character
    labelled = targets.span_grid(targets.types != UNKNOWN, present.shape[1])
    total = network.finder.loss(logits.mentions, labelled, present, targets)
    total = total + _type_loss(logits, targets) + _pair_loss(network, logits, targets)
    if logits.relations is not None:
        true = (targets.pairs == TRUE).flatten(1, 2).any(1)  # [batch, relations]
        total = total + targets.loss(logits.relations, true, torch.ones_like(true))  # Eq. 12
    return total / present.sum()


def _type_loss(logits: Logits, targets: Targets) -> Tensor:
    _, candidates, classes = logits.types.shape
    types = pad(targets.types, (0, candidates - targets.types.shape[1]), value=UNKNOWN)
    no_mention = targets.complete[:, None] & logits.candidates.present & (types == UNKNOWN)
    types = types.masked_fill(no_mention, classes - 1)
    return cross_entropy(logits.types.mT, types, ignore_index=UNKNOWN, reduction="sum")


def _pair_loss(network: Network, logits: Logits, targets: Targets) -> Tensor:
    rivals = logits.pairs.shape[1] - targets.pairs.shape[1]
    truth = pad(targets.pairs, (0, 0, 0, rivals, 0, rivals), value=UNKNOWN)
    candidates = logits.candidates
    if not network.pairing.learns_from_rivals:
        candidates = candidates._replace(present=pad(targets.has_span, (0, rivals)))
    counted = candidates.pairs[..., None]
    return targets.loss(logits.pairs, truth == TRUE, counted, false=truth == FALSE)  # Eq. 26
