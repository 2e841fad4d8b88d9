"""Which windows are trained on together."""

import math
import random
from collections.abc import Iterator, Sequence

from extraction.types import Example


def training_batches(
    examples: Sequence[Example], size: int, shuffler: random.Random
) -> Iterator[list[int]]:
    """One epoch of indices, in batches of like length.

    A partly reviewed window has no negative for spans or relations, so alone it would teach
    that everything is one. Complete windows repeat until they fill half of every batch.
    """
    complete = [index for index, example in enumerate(examples) if example.complete]
    partial = [index for index, example in enumerate(examples) if not example.complete]
    shuffler.shuffle(complete)
    complete = [complete[n % len(complete)] for n in range(max(len(complete), len(partial)))]
    for group in (complete, partial):
        group.sort(key=lambda index: len(examples[index].text) * shuffler.uniform(0.8, 1.2))

    count = min(len(complete), math.ceil((len(complete) + len(partial)) / size))
    for number in shuffler.sample(range(count), count):
        yield [
            index
            for group in (complete, partial)
            for index in group[len(group) * number // count : len(group) * (number + 1) // count]
        ]
