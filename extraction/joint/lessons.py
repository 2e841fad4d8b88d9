"""The training windows, and swapping their mentions so that the model learns from context."""

import random
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from extraction.joint.tokens import Tokens
from extraction.types import Example, Labels, Mention, Triple


class Lesson(NamedTuple):
    example: Example
    tokens: Tokens
    hints: Tensor  # [tokens, hints]
    states: Tensor  # [tokens, encoder width]; 0 wide unless the encoder is frozen

    def token_range(self, mention: Mention) -> slice:
        return slice(self.tokens.owners[mention.start], self.tokens.owners[mention.end - 1] + 1)


class Swapper:
    """The encoder's states move with the mention, so nothing is encoded again."""

    def __init__(self, lessons: Sequence[Lesson], longest: int, shuffler: random.Random) -> None:
        self.lessons, self.longest, self.shuffler = lessons, longest, shuffler
        self.free = [_free_mentions(lesson) for lesson in lessons]
        self.donors: dict[str, list[tuple[Lesson, Mention]]] = defaultdict(list)
        for lesson, mentions in zip(lessons, self.free, strict=True):
            for mention in mentions:
                self.donors[mention.type].append((lesson, mention))

    def __call__(self, index: int, share: float) -> Lesson:
        lesson = self.lessons[index]
        for mention in reversed(self.free[index]):  # so that those to come have not moved
            if self.shuffler.random() < share:
                longer = _swap(lesson, mention, *self.shuffler.choice(self.donors[mention.type]))
                lesson = longer if len(longer.example.text) <= self.longest else lesson
        return lesson


def _free_mentions(lesson: Lesson) -> list[Mention]:
    """Those made of whole tokens that touch no other. A rejection is about its very words."""
    mentions, places = lesson.example.labels.mentions, lesson.tokens.places
    if lesson.example.rejected:
        return []
    return [
        mention
        for mention in sorted(mentions)
        if places[mention.start][0] == places[mention.end - 1][1] == 0
        and not any(map(mention.overlaps, mentions - {mention}))
    ]


def _swap(lesson: Lesson, old: Mention, donor: Lesson, new: Mention) -> Lesson:
    (text, labels, *_), (ids, owners, places) = lesson.example, lesson.tokens
    gone, come = lesson.token_range(old), donor.token_range(new)
    more_characters = (new.end - new.start) - (old.end - old.start)
    more_tokens = (come.stop - come.start) - (gone.stop - gone.start)

    def moved(mention: Mention) -> Mention:
        if mention == old:
            return old._replace(end=old.end + more_characters)
        return mention.shifted(more_characters) if mention.start >= old.end else mention

    def spliced(ours: Tensor, theirs: Tensor) -> Tensor:
        return torch.cat([ours[: gone.start], theirs[come], ours[gone.stop :]])

    triples = (
        Triple(moved(head), relation, moved(tail)) for head, relation, tail in labels.triples
    )
    example = lesson.example._replace(
        text=text[: old.start] + new.name_in(donor.example.text) + text[old.end :],
        labels=Labels.of(triples, map(moved, labels.mentions)),
    )
    tokens = Tokens(
        ids[: gone.start] + donor.tokens.ids[come] + ids[gone.stop :],
        owners[: old.start]
        + [owner - come.start + gone.start for owner in donor.tokens.owners[new.start : new.end]]
        + [owner + more_tokens for owner in owners[old.end :]],
        places[: old.start] + donor.tokens.places[new.start : new.end] + places[old.end :],
    )
    hints, states = spliced(lesson.hints, donor.hints), spliced(lesson.states, donor.states)
    return Lesson(example, tokens, hints, states)
