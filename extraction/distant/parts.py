"""Matching in parts that other machines can do: each question carries all that it needs."""

import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import msgspec

from extraction.distant.candidates import Matches
from extraction.distant.matching import Matcher
from extraction.distant.memory import Memory, concatenated, match_again
from extraction.distant.pairing import Reach
from extraction.distant.watch import unwatched
from extraction.types import Additions, Entity, Example, Schema

_Question = tuple[list[Example], list[Entity], Schema, Reach]


def questions(
    corpus: Sequence[Example], matcher: Matcher, schema: Schema, reach: Reach, size: int
) -> Iterator[bytes]:
    for start in range(0, len(corpus), size):
        some = [example._replace(additions=Additions()) for example in corpus[start : start + size]]
        yield msgspec.json.encode((some, matcher.entities, schema, reach))


def answer(question: bytes) -> bytes:
    corpus, names, schema, reach = msgspec.json.decode(question, type=_Question)
    memory, file = match_again(corpus, Matcher(names), schema, reach, None, unwatched), io.BytesIO()
    replace(memory, names=[]).save(file)
    return file.getvalue()


def joined(answers: Iterable[bytes]) -> Matches:
    return concatenated([Memory.load(io.BytesIO(given)) for given in answers])
