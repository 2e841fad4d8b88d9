"""From sentences to bags (Eq. 9), and attention among bags of one label (Eq. 10 to 13)."""

import torch
from torch import Tensor
from torch.nn import functional


def bag_sums(sentences: Tensor, bag: Tensor, bags: int) -> Tensor:
    """[instances, size] to [bags, size]. Sums, so that a huge bag can be added up in parts."""
    return sentences.new_zeros(bags, sentences.shape[1]).index_add(0, bag, sentences)


def unit_means(sums: Tensor) -> Tensor:
    """Eq. 9 and 11. Dividing by the count would change only the length, which is then 1."""
    return functional.normalize(sums, dim=1)


def attend(bags: Tensor, group: Tensor, groups: int) -> Tensor:
    """Unit vectors [bags, size] to [groups, size]. A bag unlike its fellows counts for less."""
    member = group == torch.arange(groups, device=group.device)[:, None]  # [groups, bags]
    fellows = (member.to(bags.dtype) @ bags)[group] - bags  # [bags, size]: the others, summed
    similarity = (bags * fellows).sum(dim=1)  # [bags], Eq. 10
    weights = similarity.where(member, -torch.inf).softmax(dim=1)  # [groups, bags], Eq. 12
    return weights @ bags  # Eq. 13
