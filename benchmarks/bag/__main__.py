"""The bag model's ranking and speed against OpenNRE's design, and the paper's comparisons.

    python -m benchmarks.bag DATA_FOLDER [--only PART ...]
    python -m benchmarks.bag DATA_FOLDER --tune [PRESET] [--set NAME=VALUE ...]

Choose settings with --tune, which poses the task within the seed and never opens pairs.csv.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import torch

from benchmarks.bag.pcnn_attention import PcnnAttention
from benchmarks.bag.trials import THIRDS, Claim, Trial, facts_of, final_trial, ranking, tuning_trial
from benchmarks.data import SCHEMA
from benchmarks.reports import CACHE, plot, table
from extraction.bag.report import TOPS, Ranking
from extraction.bag.settings import PRESETS, VARIANTS, BagSettings
from extraction.bag.training import train
from extraction.distant.words import dictionary_words
from extraction.text.names import fold
from extraction.types import Example

SEEDS = 3
BASELINE = "PCNN+ATT"

Scorer = Callable[[Sequence[str]], Mapping[Claim, float]]


class Result(NamedTuple):
    ranking: Ranking
    training_seconds: float
    scoring_seconds: float


def measured(trial: Trial, training: Callable[[], Scorer]) -> Result:
    started = time.process_time()
    scorer = training()
    trained = time.process_time()
    scores = scorer(trial.texts)
    scored = time.process_time()
    return Result(ranking(trial, scores), trained - started, scored - trained)


def ours(trial: Trial, settings: BagSettings, facts_only: bool = False) -> Result:
    def training() -> Scorer:
        seed = [Example(example.text) for example in trial.seed] if facts_only else trial.seed
        model = train([*seed, *trial.unlabelled], facts_of(trial.seed), [], SCHEMA, settings)
        return lambda texts: {
            (fold(head.name_in(text)), relation, fold(tail.name_in(text))): score
            for text, found in zip(texts, model.extract(texts, min_score=0.0), strict=True)
            for (head, relation, tail), score in found
        }

    return measured(trial, training)


def seeded(trial: Trial, preset: str, facts_only: bool = False) -> list[Result]:
    return [ours(trial, replace(PRESETS[preset], seed=n), facts_only) for n in range(SEEDS)]


def against_baseline(trial: Trial) -> dict[str, list[Result]]:
    texts = [example.text for example in (*trial.seed, *trial.unlabelled)]
    baseline = measured(
        trial, lambda: PcnnAttention.trained(texts, facts_of(trial.seed), SCHEMA).scores
    )
    return {BASELINE: [baseline], "fast": seeded(trial, "fast")}


def other_presets(trial: Trial) -> dict[str, list[Result]]:
    return {
        "accurate": seeded(trial, "accurate"),
        "fast, no annotation": seeded(trial, "fast", facts_only=True),
    }


def as_published(trial: Trial) -> dict[str, list[Result]]:
    paper = PRESETS["paper"]
    variants = {"paper": paper} | {name: replace(paper, **c) for name, c in VARIANTS.items()}
    return {name: [ours(trial, settings)] for name, settings in variants.items()}


PARTS = {"baseline": against_baseline, "presets": other_presets, "paper": as_published}


def show(title: str, results: Mapping[str, Sequence[Result]]) -> None:
    def figures(result: Result) -> list[float]:
        ranked = result.ranking
        tops = [ranked.precision_at[n] for n in TOPS]
        return [ranked.auc, *tops, ranked.mean_precision or 0.0, *result[1:]]

    means = {
        name: list(map(mean, zip(*map(figures, runs), strict=True)))
        for name, runs in results.items()
    }
    table(
        title,
        ["", "Runs", "AUC", *(f"P@{n}" for n in TOPS), "Mean", "CPU s to train", "CPU s to score"],
        [[name, len(results[name]), *row] for name, row in means.items()],
    )
    if BASELINE in means:
        training, scoring = (means[BASELINE][n] / means["fast"][n] for n in (-2, -1))
        print(
            f"\n`fast` trains {training:.1f} times as fast, and scores {scoring:.1f} times as fast."
        )


def main() -> None:
    parts = [*PARTS, "labelling"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="has the folder fault")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--tune", nargs="?", choices=PRESETS, const="fast")
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE", help="JSON values")
    parser.add_argument("--plots", type=Path, default=CACHE)
    options = parser.parse_args()
    folder = options.data / "fault"
    os.environ["CUDA_VISIBLE_DEVICES"] = ""  # the measure is CPU time
    torch.set_num_threads(1)
    dictionary_words("", "zh")  # or whichever model came first would pay for loading it

    if options.tune:
        changes = {
            name: json.loads(value) for name, value in (c.split("=", 1) for c in options.set)
        }
        settings = replace(PRESETS[options.tune], **changes)
        runs = [ours(tuning_trial(folder, n), replace(settings, seed=n)) for n in range(THIRDS)]
        show("On thirds of the seed", {options.tune: runs})
        return
    trial = final_trial(folder)
    for part in options.only:
        if part == "labelling":  # in a process of its own, for its peak memory
            subprocess.run([sys.executable, "-m", "benchmarks.bag.labelling_speed"], check=True)
            continue
        results = PARTS[part](trial)
        show(part, results)
        curves = {name: runs[0].ranking.curve for name, runs in results.items()}
        plot(options.plots / f"bag-{part}.png", "Recall", "Precision", curves)


if __name__ == "__main__":
    main()
