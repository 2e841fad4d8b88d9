"""What the model is taught: a few instances, and the classes that their label leaves open."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from extraction.bag.settings import BagSettings
from extraction.distant.arrays import Flags, Floats, Ints, starts_of, unroll
from extraction.distant.candidates import NA
from extraction.distant.labelling import DistantSet


class Source(IntEnum):
    ACCEPTED = 0  # a person's triple
    FACT = 1  # a bag whose pair the graph relates
    DENIED = 2  # a person's "false"
    GUESS = 3  # a bag whose pair the graph does not relate


class Step(NamedTuple):
    """One update's worth of lessons, in groups of one label."""

    instances: Ints  # [instances]
    lesson: Ints  # [instances]
    group: Ints  # [lessons]
    open_classes: Flags  # [groups, classes]
    weight: Floats  # [groups]


@dataclass(frozen=True)
class Lessons:
    """A judged instance is a lesson of its own. The rest of its bag make one for each fact."""

    pool: Ints  # instances; a lesson is a run of them
    first: Ints  # [lessons]
    count: Ints  # [lessons]
    bag: Ints  # [lessons]
    source: Ints  # [lessons]
    open_classes: Flags  # [lessons, classes]: the truth is one of these
    unvouched: Flags  # [lessons]: of two types for which denials may leave an added kind open

    @classmethod
    def of(cls, labelled: DistantSet) -> "Lessons":
        bag_of, holds = labelled.candidates.instances.bag, labelled.holds
        only = np.eye(holds.shape[1] + 1, dtype=bool)

        distant = np.flatnonzero(labelled.distant)
        sizes = np.bincount(bag_of[distant], minlength=len(holds))
        accepted, accepted_relation = np.nonzero(labelled.accepted)
        denied = np.flatnonzero(labelled.denied.any(axis=1) & ~labelled.accepted.any(axis=1))
        facts, fact_relation = np.nonzero(holds & (sizes > 0)[:, None])
        guesses = np.flatnonzero(~holds.any(axis=1) & (sizes > 0))

        judged, bags = np.concatenate([accepted, denied]), np.concatenate([facts, guesses])
        open_classes = {
            Source.ACCEPTED: only[accepted_relation + 1],
            Source.DENIED: np.insert(~labelled.denied[denied], NA, True, axis=1),
            Source.FACT: only[fact_relation + 1],
            Source.GUESS: only[np.full(len(guesses), NA)],
        }
        bag = np.concatenate([bag_of[judged], bags])
        return cls(
            pool=np.concatenate([judged, distant]),
            first=np.concatenate([np.arange(len(judged)), len(judged) + starts_of(sizes)[bags]]),
            count=np.concatenate([np.ones_like(judged), sizes[bags]]),
            bag=bag,
            source=np.repeat(list(open_classes), [len(rows) for rows in open_classes.values()]),
            open_classes=np.concatenate(list(open_classes.values())),
            unvouched=labelled.bags_of_added_kinds()[bag],
        )

    @property
    def positive(self) -> Flags:
        return ~self.open_classes[:, NA]

    def epoch(
        self, usable: Flags, settings: BagSettings, random: np.random.Generator
    ) -> list[Step]:
        groups = list(self._groups(self._draw(usable, settings, random), settings.group_size))
        groups = [groups[index] for index in random.permutation(len(groups))]
        size = max(1, settings.batch_size // settings.group_size)
        return [
            self._step(groups[start : start + size], settings, random)
            for start in range(0, len(groups), size)
        ]

    def _draw(self, usable: Flags, settings: BagSettings, random: np.random.Generator) -> Ints:
        """Negatives far outnumber positives, so each epoch has a fresh sample of them."""

        def sample(kind: Flags, size: float) -> Ints:
            return random.permutation(np.flatnonzero(usable & kind))[: int(np.ceil(size))]

        positives = sample(self.positive, settings.most_positives)
        count = len(positives)
        denials = sample(self.source == Source.DENIED, count * settings.denials_per_positive)
        missing = max(0, count * settings.negatives_per_positive - len(denials))
        guesses = sample(self.source == Source.GUESS, missing)
        # An added kind has few denials or none, and with positives alone would win everywhere.
        lacking = self.unvouched[positives].sum() * settings.negatives_per_positive
        more = sample((self.source == Source.GUESS) & self.unvouched, lacking)
        return np.concatenate([positives, denials, guesses, more])

    def _groups(self, lessons: Ints, size: int) -> Iterator[list[int]]:
        """Lessons of one source and one label, `size` at a time."""
        alike: dict[tuple[int, bytes], list[int]] = {}
        for lesson in lessons.tolist():
            key = (self.source[lesson], self.open_classes[lesson].tobytes())
            alike.setdefault(key, []).append(lesson)
        for kind in alike.values():
            yield from (kind[start : start + size] for start in range(0, len(kind), size))

    def _step(
        self, groups: list[list[int]], settings: BagSettings, random: np.random.Generator
    ) -> Step:
        lessons = np.array([lesson for group in groups for lesson in group])
        leaders = [group[0] for group in groups]
        count = self.count[lessons]
        taken = np.minimum(count, settings.sentences_per_bag)
        lesson, place = unroll(taken)
        # Evenly spaced from a random start: a sample whose cost does not grow with the bag.
        spread = random.integers(count)[lesson] + place * count[lesson] // taken[lesson]
        weights = np.ones(len(Source), dtype=np.float32)
        weights[[Source.FACT, Source.GUESS]] = settings.fact_weight, settings.guess_weight
        return Step(
            instances=self.pool[self.first[lessons][lesson] + spread % count[lesson]],
            lesson=lesson,
            group=unroll(np.array([len(group) for group in groups]))[0],
            open_classes=self.open_classes[leaders],
            weight=weights[self.source[leaders]],
        )
