"""The task: from a seed and raw text, rank pairs of the seed's entities that meet elsewhere."""

import csv
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.data import TYPE_PAIRS, read_examples
from extraction.bag.report import Ranking
from extraction.distant.matching import Matcher, clearly_typed
from extraction.text.names import fold
from extraction.text.sentences import sentences
from extraction.types import Entity, Example, Fact

THIRDS = 3

Claim = tuple[str, str, str]  # head name, relation, tail name


class Trial(NamedTuple):
    seed: Sequence[Example]
    unlabelled: Sequence[Example]
    texts: Sequence[str]
    pairs: Sequence[tuple[str, str]]  # to be ranked
    true: frozenset[Claim]


def facts_of(examples: Sequence[Example]) -> set[Fact]:
    return {triple.fact_in(text) for text, labels, *_ in examples for triple in labels.triples}


def claims_of(examples: Sequence[Example]) -> frozenset[Claim]:
    return frozenset((h.name, relation, t.name) for h, relation, t in facts_of(examples))


def final_trial(folder: Path) -> Trial:
    with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["head"], row["relation"], row["tail"]) for row in csv.DictReader(file)]
    unseen = read_examples(folder / "pool.jsonl") + read_examples(folder / "test.jsonl")
    return Trial(
        read_examples(folder / "seed.jsonl"),
        read_examples(folder / "unlabelled.jsonl"),
        [example.text for example in unseen],
        [(head, tail) for head, _, tail in rows],
        frozenset(rows),
    )


def tuning_trial(folder: Path, third: int) -> Trial:
    """The same task within the seed: two thirds of it teach, and the other is ranked."""
    examples = read_examples(folder / "seed.jsonl")
    seed = [example for index, example in enumerate(examples) if index % THIRDS != third]
    unseen = examples[third::THIRDS]
    texts = [example.text for example in unseen]
    known = {(head, tail) for head, _, tail in claims_of(seed)}
    pairs = sorted(set(_meetings(seed, texts)) - known)
    return Trial(seed, read_examples(folder / "unlabelled.jsonl"), texts, pairs, claims_of(unseen))


def _meetings(seed: Sequence[Example], texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    matcher = Matcher(clearly_typed(end for f in facts_of(seed) for end in (f.head, f.tail)))
    for sentence in (text[start:end] for text in texts for start, end in sentences(text)):
        named = {Entity(m.name_in(sentence), m.type) for m in matcher.longest(sentence)}
        for head in named:
            for tail in named - {head}:
                if (head.type, tail.type) in TYPE_PAIRS.values():
                    yield head.name, tail.name


def ranking(trial: Trial, scores: Mapping[Claim, float]) -> Ranking:
    """`scores` are by folded names. A pair that a model never formed counts against it."""
    claims = [(head, relation, tail) for head, tail in trial.pairs for relation in TYPE_PAIRS]
    ranked = Ranking.of(
        np.array([claim in trial.true for claim in claims]),
        np.array([scores.get((fold(h), relation, fold(t)), 0.0) for h, relation, t in claims]),
    )
    if ranked is None:
        raise SystemExit("No pair is true, so there is nothing to rank.")
    return ranked
