"""The cross-entropy of Eq. 16. Its L2 term is the optimiser's weight decay."""

import torch
from torch import Tensor

from extraction.bag.bag_attention import attend, bag_sums, unit_means
from extraction.bag.batches import Batch
from extraction.bag.lessons import Step
from extraction.bag.network import BagNetwork
from extraction.distant.candidates import NA


def loss(network: BagNetwork, batch: Batch, step: Step) -> Tensor:
    device = batch.ids.device
    _, lesson, group, open_classes, weight = (torch.as_tensor(c, device=device) for c in step)
    sentences = network(batch)  # [instances, size]
    allowed = network.allowed_for(batch.types)  # [instances, classes]
    if network.settings.bag == "mean":
        bags = unit_means(bag_sums(sentences, lesson, len(group)))  # [lessons, size]
        groups = attend(bags, group, len(weight))  # [groups, size]
        allowed = bag_sums(allowed.float(), group[lesson], len(weight)) > 0  # [groups, classes]
        fit = _log_likelihood(network.classify(groups, allowed), open_classes)
    else:
        each = _log_likelihood(network.classify(sentences, allowed), open_classes[lesson])
        # A fact needs one sentence to state it. NA needs every sentence not to.
        sign = torch.where(open_classes[:, NA], -1.0, 1.0)  # [lessons]
        signed = sign[lesson] * each
        fit = sign * sign.scatter_reduce(0, lesson, signed, "amax", include_self=False)
    return -(weight * fit).mean()


def _log_likelihood(log_probabilities: Tensor, open_classes: Tensor) -> Tensor:
    """That the class is any of the open ones, so a rejection pushes down one relation only."""
    return log_probabilities.masked_fill(~open_classes, -torch.inf).logsumexp(dim=1)
