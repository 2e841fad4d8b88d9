"""The bag model's AUC and CPU seconds on the fault data.

    python -m benchmarks.bag_model DATA_FOLDER [--preset P] [--set NAME=VALUE ...] [--tune]

The model learns from the seed's labels and the unlabelled text, and ranks pairs of the seed's
entities that meet in other text. Choose settings with --tune, which never opens that other text.
"""

import argparse
import csv
import json
import statistics
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from benchmarks.data import SCHEMA, TYPE_PAIRS, read_examples
from extraction.bag.report import area_under_curve
from extraction.bag.settings import PRESETS, BagSettings
from extraction.bag.training import train
from extraction.distant.matching import Matcher, clearly_typed
from extraction.text.names import fold
from extraction.text.sentences import sentences
from extraction.types import Entity, Example, Fact

RUNS = 3

Claim = tuple[str, str, str]  # head name, relation, tail name


class Trial(NamedTuple):
    seed: Sequence[Example]
    texts: Sequence[str]
    pairs: Sequence[tuple[str, str]]  # to be ranked
    true: frozenset[Claim]


class Result(NamedTuple):
    auc: float
    held_out_auc: float
    training_seconds: float
    scoring_seconds: float


def facts_of(examples: Sequence[Example]) -> set[Fact]:
    return {
        Fact(Entity(h.name_in(text), h.type), relation, Entity(t.name_in(text), t.type))
        for text, labels, *_ in examples
        for h, relation, t in labels.triples
    }


def claims_of(examples: Sequence[Example]) -> frozenset[Claim]:
    return frozenset((h.name, relation, t.name) for h, relation, t in facts_of(examples))


def final_trial(folder: Path) -> Trial:
    with (folder / "pairs.csv").open(encoding="utf-8", newline="") as file:
        rows = [(row["head"], row["relation"], row["tail"]) for row in csv.DictReader(file)]
    unseen = read_examples(folder / "pool.jsonl") + read_examples(folder / "test.jsonl")
    return Trial(
        read_examples(folder / "seed.jsonl"),
        [example.text for example in unseen],
        [(head, tail) for head, _, tail in rows],
        frozenset(rows),
    )


def tuning_trial(folder: Path, third: int) -> Trial:
    """The same task within the seed: two thirds of it teach, and the other is ranked."""
    examples = read_examples(folder / "seed.jsonl")
    seed = [example for index, example in enumerate(examples) if index % RUNS != third]
    unseen = examples[third::RUNS]
    texts = [example.text for example in unseen]
    known = {(head, tail) for head, _, tail in claims_of(seed)}
    return Trial(seed, texts, sorted(set(_meetings(seed, texts)) - known), claims_of(unseen))


def _meetings(seed: Sequence[Example], texts: Sequence[str]) -> Iterator[tuple[str, str]]:
    matcher = Matcher(clearly_typed(end for f in facts_of(seed) for end in (f.head, f.tail)))
    for sentence in (text[start:end] for text in texts for start, end in sentences(text)):
        named = {Entity(m.name_in(sentence), m.type) for m in matcher.longest(sentence)}
        for head in named:
            for tail in named - {head}:
                if (head.type, tail.type) in TYPE_PAIRS.values():
                    yield head.name, tail.name


def run(trial: Trial, unlabelled: list[Example], settings: BagSettings, facts_only: bool) -> Result:
    seed = [Example(example.text) for example in trial.seed] if facts_only else trial.seed
    started = time.process_time()
    model = train([*seed, *unlabelled], facts_of(trial.seed), [], SCHEMA, settings)
    trained = time.process_time()
    predictions = model.extract(trial.texts, min_score=0.0)
    scored = time.process_time()

    scores = {
        (fold(head.name_in(text)), relation, fold(tail.name_in(text))): score
        for text, found in zip(trial.texts, predictions, strict=True)
        for (head, relation, tail), score in found
    }
    # A pair that the model never formed scores 0, and so counts against it.
    claims = [(head, relation, tail) for head, tail in trial.pairs for relation in TYPE_PAIRS]
    auc = area_under_curve(
        np.array([claim in trial.true for claim in claims]),
        np.array([scores.get((fold(h), relation, fold(t)), 0.0) for h, relation, t in claims]),
    )
    if auc is None or model.report.auc is None:
        raise SystemExit("There are too few true pairs for an AUC.")
    return Result(auc, model.report.auc, trained - started, scored - trained)


def show(title: str, result: Result) -> None:
    print(f"{title:8}" + "".join(f"{figure:18.3f}" for figure in result), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, help="has seed.jsonl, pairs.csv and the rest")
    parser.add_argument("--preset", choices=PRESETS, default="fast")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="JSON values")
    parser.add_argument("--tune", action="store_true", help="rank thirds of the seed instead")
    parser.add_argument("--facts-only", action="store_true", help="hide the seed's annotations")
    options = parser.parse_args()
    changes = {name: json.loads(value) for name, value in (c.split("=", 1) for c in options.set)}
    settings = replace(PRESETS[options.preset], **changes)
    torch.set_num_threads(1)

    unlabelled = read_examples(options.folder / "unlabelled.jsonl")
    print(" " * 8 + "".join(f"{name:>18}" for name in Result._fields))
    results = []
    for seed in range(RUNS):
        trial = tuning_trial(options.folder, seed) if options.tune else final_trial(options.folder)
        results.append(run(trial, unlabelled, replace(settings, seed=seed), options.facts_only))
        show(f"seed {seed}", results[-1])
    show("mean", Result(*map(statistics.mean, zip(*results, strict=True))))


if __name__ == "__main__":
    main()
