"""Scores for bags and for their sentences. A bag is scored alone, with no attention among bags."""

from typing import NamedTuple

import numpy as np
import torch

from extraction.bag.bag_attention import bag_sums, unit_means
from extraction.bag.batches import Batcher
from extraction.bag.network import BagNetwork, Ensemble
from extraction.distant.arrays import Floats, Ints, starts_of, unroll
from extraction.distant.watch import Watch, paused, unwatched

_AT_ONCE = 256  # bags in hand, and instances in a batch


class Scores(NamedTuple):
    """Probabilities of the schema's relations."""

    instances: Ints  # those of the bags asked for, bag by bag
    bag_of: Ints  # [instances]: a row of `bags`
    sentences: Floats  # [instances, relations]
    best_sentence: Floats  # [bags, relations]
    bags: Floats  # [bags, relations]


@torch.inference_mode()
def score_bags(
    ensemble: Ensemble, batcher: Batcher, bags: Ints, watch: Watch = unwatched
) -> Scores:
    bag_starts = batcher.candidates.bag_starts
    sizes = np.diff(bag_starts)[bags]
    bag_of, place = unroll(sizes)
    instances = bag_starts[bags][bag_of] + place
    relations, members = len(batcher.candidates.schema.relations), len(ensemble.members)
    sentences = np.zeros((len(instances), relations), dtype=np.float32)
    means = np.zeros((len(bags), relations), dtype=np.float32)
    bounds = np.append(starts_of(sizes), len(instances))
    for first in range(0, len(bags), _AT_ONCE):
        past = min(first + _AT_ONCE, len(bags))
        rows = slice(bounds[first], bounds[past])
        at = paused(watch, first / len(bags))
        for network in ensemble.members:
            alone, together = _score(network, batcher, instances[rows], bag_of[rows] - first, at)
            sentences[rows] += alone / members
            means[first:past] += together / members
    watch(1.0)
    sentences, means = sentences.clip(max=1), means.clip(max=1)  # rounding may pass 1
    best = np.maximum.reduceat(sentences, bounds[:-1])
    return Scores(instances, bag_of, sentences, best, means if _by_mean(batcher) else best)


def _by_mean(batcher: Batcher) -> bool:
    return batcher.settings.bag == "mean"


def _score(
    network: BagNetwork, batcher: Batcher, instances: Ints, bag_of: Ints, watch: Watch
) -> tuple[Floats, Floats]:
    """Each instance on its own, and each bag's mean. A huge bag is read a batch at a time."""
    device, bags = network.allowed.device, int(bag_of[-1]) + 1
    sums = torch.zeros(bags, network.pcnn.output_size, device=device)
    bag_types = torch.zeros(bags, 2, dtype=torch.long, device=device)
    alone = []
    for start in range(0, len(instances), _AT_ONCE):
        watch(start / len(instances))
        batch = batcher.batch(instances[start : start + _AT_ONCE], device)
        bag = torch.as_tensor(bag_of[start : start + _AT_ONCE], device=device)
        vectors = network(batch)  # [instances, size]
        sums += bag_sums(vectors, bag, bags)
        bag_types[bag] = batch.types
        vectors = unit_means(vectors) if _by_mean(batcher) else vectors
        alone.append(network.classify(vectors, network.allowed_for(batch.types)))
    together = network.classify(unit_means(sums), network.allowed_for(bag_types))
    return _of_relations(torch.cat(alone)), _of_relations(together)


def _of_relations(log_probabilities: torch.Tensor) -> Floats:
    return log_probabilities[:, 1:].exp().cpu().numpy()
