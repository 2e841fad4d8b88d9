"""Instances (two mentions in a sentence), grouped into bags by their pair of entities."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from extraction.distant.arrays import Flags, Ints
from extraction.distant.curation import Roots
from extraction.types import Entity, Mention, Schema

NA = 0  # the negative class; relation i of the schema is class i + 1


class Sentences(NamedTuple):
    passage: Ints
    start: Ints
    end: Ints


class Mentions(NamedTuple):
    """In the order of the text. Offsets count from the start of the passage."""

    sentence: Ints
    start: Ints
    end: Ints
    entity: Ints
    type: Ints


class Instances(NamedTuple):
    """In the order of their bags. `head` and `tail` are rows of the mentions."""

    head: Ints
    tail: Ints
    bag: Ints


class Matches(NamedTuple):
    """What was found in a corpus, in the order of the text."""

    entities: Sequence[Entity]
    sentences: Sentences  # only those that have a pair
    mentions: Mentions
    pairs: Ints  # [head or tail, pairs]: rows of the mentions


@dataclass(frozen=True)
class Candidates:
    schema: Schema
    texts: Sequence[str]
    entities: Sequence[Entity]
    sentences: Sentences
    mentions: Mentions
    instances: Instances
    bag_starts: Ints  # [bags + 1], rows of the instances
    roots: Ints  # [entities]: the entity that each stands for

    @classmethod
    def of(
        cls, matches: Matches, texts: Sequence[str], schema: Schema, aliases: Roots | None = None
    ) -> "Candidates":
        """A bag joins the aliases of its entities. Bags are in the order of their names."""
        found, sentences, mentions, (head, tail) = matches
        aliases = aliases or Roots()
        ids = {entity: number for number, entity in enumerate(found)}
        for entity in found:
            ids.setdefault(aliases[entity], len(ids))
        entities = list(ids)
        roots = np.array([ids[aliases[entity]] for entity in entities], np.int64)
        rank = np.argsort(sorted(range(len(entities)), key=entities.__getitem__))[roots]
        entity_pair = rank[mentions.entity[head]] * len(entities) + rank[mentions.entity[tail]]
        order = np.argsort(entity_pair, kind="stable")
        _, firsts, bag = np.unique(entity_pair[order], return_index=True, return_inverse=True)
        instances = Instances(head[order], tail[order], bag)
        bag_starts = np.append(firsts, len(order))
        return cls(schema, texts, entities, sentences, mentions, instances, bag_starts, roots)

    @property
    def bag_count(self) -> int:
        return len(self.bag_starts) - 1

    def entities_of_bags(self) -> Ints:
        """[head or tail, bags]."""
        head, tail, _ = (column[self.bag_starts[:-1]] for column in self.instances)
        return self.roots.take([self.mentions.entity[head], self.mentions.entity[tail]])

    def passages_of(self, instances: Ints) -> Ints:
        return self.sentences.passage[self.mentions.sentence[self.instances.head[instances]]]

    def pairs(self, instances: Ints) -> Iterator[tuple[Mention, Mention]]:
        heads, tails = self.instances.head[instances], self.instances.tail[instances]
        return zip(self._mentions(heads), self._mentions(tails), strict=True)

    def in_sentences(self, instances: Ints) -> Iterator[tuple[str, Mention, Mention]]:
        """Each instance's sentence, and its pair with offsets into that."""
        rows = self.mentions.sentence[self.instances.head[instances]]
        places = (column[rows].tolist() for column in self.sentences)
        for (head, tail), passage, start, end in zip(self.pairs(instances), *places, strict=True):
            yield (
                self.texts[passage][start:end].rstrip(),
                head.shifted(-start),
                tail.shifted(-start),
            )

    def _mentions(self, rows: Ints) -> Iterator[Mention]:
        table = self.mentions
        types = map(self.schema.entity_types.__getitem__, table.type[rows].tolist())
        return map(Mention, table.start[rows].tolist(), table.end[rows].tolist(), types)


def allowed_classes(schema: Schema) -> Flags:
    """[head type, tail type, class]. NA is always allowed."""
    types = schema.entity_types
    return np.array(
        [
            [[True, *(schema.allows(head, r, tail) for r in schema.relations)] for tail in types]
            for head in types
        ],
        dtype=bool,
    ).reshape(len(types), len(types), len(schema.relations) + 1)
