"""Label noise. The paper does not say what its noise is, so this has the slips that people make."""

import random
from collections.abc import Sequence

from benchmarks.data import TYPE_PAIRS
from extraction.types import Example, Labels, Triple


def with_noise(examples: Sequence[Example], share: float) -> list[Example]:
    """That share of the triples is left out, given another relation, or has an edge moved."""
    draws = random.Random(0)
    noisy = []
    for example in examples:
        triples = [
            _spoiled(triple, len(example.text), draws) if draws.random() < share else triple
            for triple in sorted(example.labels.triples)
        ]
        noisy.append(example._replace(labels=Labels.of(filter(None, triples))))
    return noisy


def _spoiled(triple: Triple, length: int, draws: random.Random) -> Triple | None:
    head, relation, tail = triple
    match draws.choice(["left out", "relation", "edge"]):
        case "relation":
            other = draws.choice([name for name in TYPE_PAIRS if name != relation])
            head_type, tail_type = TYPE_PAIRS[other]
            return Triple(head._replace(type=head_type), other, tail._replace(type=tail_type))
        case "edge":
            steps = (-1, 1)
            moved = [Triple(head._replace(start=head.start + n), relation, tail) for n in steps]
            moved += [Triple(head, relation, tail._replace(end=tail.end + n)) for n in steps]
            return draws.choice([t for t in moved if _fits(t, length)])
    return None


def _fits(triple: Triple, length: int) -> bool:
    return all(0 <= end.start < end.end <= length for end in (triple.head, triple.tail))
