"""The benchmarks' public data, as examples."""

import json
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from extraction.formats import reading
from extraction.types import Example, Labels, Mention, Schema, Triple

TYPE_PAIRS = {
    "部件故障": ("部件单元", "故障状态"),
    "性能故障": ("性能表征", "故障状态"),
    "检测工具": ("检测工具", "性能表征"),
    "组成": ("部件单元", "部件单元"),
}
SCHEMA = Schema(
    tuple(sorted({name for pair in TYPE_PAIRS.values() for name in pair})),
    {relation: frozenset([pair]) for relation, pair in TYPE_PAIRS.items()},
)


def read_examples(path: Path) -> list[Example]:
    with path.open("rb") as file:
        records = reading.read(file, path.name, "zh")
    examples = []
    for record in records:
        mentions, triples = record.labels or Labels()
        labels = Labels.of(map(_typed, triples), (mention for mention in mentions if mention.type))
        examples.append(Example(record.text, labels, complete=record.complete))
    return examples


def read_opennre(path: Path) -> list[Example]:
    """One triple a line, so no text is complete."""
    triples = defaultdict(set)
    for line in map(json.loads, path.read_bytes().splitlines()):
        head, tail = (Mention(line[e]["pos"][0], line[e]["pos"][1], "") for e in "ht")
        if [end.name_in(line["text"]) for end in (head, tail)] == [line[e]["name"] for e in "ht"]:
            triples[line["text"]].add(_typed(Triple(head, line["relation"], tail)))
    return [Example(text, Labels.of(found)) for text, found in triples.items()]


def schema_of(examples: Sequence[Example]) -> Schema:
    """The types and type pairs that the labels use."""
    pairs = defaultdict(set)
    for head, relation, tail in (t for example in examples for t in example.labels.triples):
        pairs[relation].add((head.type, tail.type))
    types = {mention.type for example in examples for mention in example.labels.mentions}
    return Schema(tuple(sorted(types)), {name: frozenset(pairs[name]) for name in sorted(pairs)})


def _typed(triple: Triple) -> Triple:
    """The fault files name no types, and each relation allows one pair of them."""
    head, relation, tail = triple
    head_type, tail_type = TYPE_PAIRS.get(relation, (head.type, tail.type))
    return Triple(head._replace(type=head_type), relation, tail._replace(type=tail_type))


def with_validation(examples: Sequence[Example]) -> tuple[list[Example], list[Example]]:
    """A tenth goes to validation, as in a labelled import."""
    return [e for index, e in enumerate(examples) if index % 10], list(examples[::10])
