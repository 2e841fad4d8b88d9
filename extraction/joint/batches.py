"""Which windows are trained on together."""

import math
import random
from collections.abc import Iterator, Sequence

from extraction.joint.settings import JointSettings
from extraction.types import Example

_FEWEST_EPOCHS = 3  # that `enough_steps` may cut a training down to


def all_batches(
    examples: Sequence[Example], settings: JointSettings, shuffler: random.Random
) -> list[list[int]]:
    schedule = settings.schedule
    batches: list[list[int]] = []
    epochs = 0
    while epochs < schedule.epochs or len(batches) < settings.min_steps:
        batches += training_batches(examples, settings.batch_size, shuffler)
        epochs += 1
        if epochs >= _FEWEST_EPOCHS and len(batches) >= (schedule.enough_steps or math.inf):
            break
    return batches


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
        group.sort(key=lambda index: len(examples[index].text) * shuffler.uniform(0.9, 1.1))

    count = min(len(complete), math.ceil((len(complete) + len(partial)) / size))
    for number in shuffler.sample(range(count), count):
        yield [
            index
            for group in (complete, partial)
            for index in group[len(group) * number // count : len(group) * (number + 1) // count]
        ]
