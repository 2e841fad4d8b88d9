"""Other data, and the paper's ablations, noise curve and threshold sweeps."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.joint.runs import NOISE_SHARES, Outcome, Run, outcome
from benchmarks.reports import plot, table
from extraction import scoring
from extraction.evaluation import SWEEP, Figures
from extraction.scoring import Counts
from extraction.types import Example, Prediction

PAPER_THRESHOLDS = {"relation": 0.9, "entity": 0.9, "pair": 0.5}  # Table 4


def with_interval(figures: Figures) -> str:
    return "{:.3f} ({:.2f} to {:.2f})".format(figures.f1, *figures.f1_interval)


def extras(runs: Mapping[str, Run], cache: Path) -> None:
    names = ["fast, seed", "fast, with ccl2022", "accurate, maintie"]
    _scores("Other training data", names, runs, cache)
    run = runs["accurate, maintie"]
    result = outcome(run, cache)
    typed = [
        Counts.between({prediction.triple for prediction in row}, example.labels.triples)
        for example, row in zip(run.test, _kept(result), strict=True)
    ]
    print("\nmaintie with both types exact as well: F1", with_interval(Figures.of(typed)))


def paper_analyses(runs: Mapping[str, Run], cache: Path) -> None:
    names = [name for name in runs if name.startswith("paper")]
    figures = _scores(
        "A narrow `paper` on `fast`'s frozen encoder, from seed.jsonl", names, runs, cache
    )
    noisy = {0.0: figures["paper"]} | {s: figures[f"paper, {s:.0%} noise"] for s in NOISE_SHARES}
    plot(
        cache / "joint-noise.png",
        "Share of training triples spoiled",
        "On test.jsonl",
        {
            measure: [(share, getattr(figure, measure)) for share, figure in noisy.items()]
            for measure in ("precision", "recall", "f1")
        },
    )

    test, result = runs["paper"].test, outcome(runs["paper"], cache)
    sweeps = {
        part: [_above(test, result, PAPER_THRESHOLDS | {part: least}) for least in SWEEP]
        for part in PAPER_THRESHOLDS
    }
    table(
        "Precision / recall / F1 as one of the paper's thresholds moves",
        ["Threshold", *sweeps],
        [
            [str(least), *(f"{c.precision:.2f} / {c.recall:.2f} / {c.f1:.3f}" for c in counts)]
            for least, *counts in zip(SWEEP, *sweeps.values(), strict=True)
        ],
    )
    lines = {
        part: [(x, c.f1) for x, c in zip(SWEEP, cs, strict=True)] for part, cs in sweeps.items()
    }
    plot(cache / "joint-thresholds.png", "Threshold", "F1", lines)


def _scores(
    title: str, names: Sequence[str], runs: Mapping[str, Run], cache: Path
) -> dict[str, Figures]:
    figures, rows = {}, []
    for name in names:
        result = outcome(runs[name], cache)
        figures[name] = f = Figures.of(list(map(scoring.count, runs[name].test, _kept(result))))
        rows.append([name, f.precision, f.recall, with_interval(f), round(result.cost.cpu_seconds)])
    table(title, ["", "Precision", "Recall", "F1", "CPU seconds to train"], rows)
    return figures


def _kept(result: Outcome) -> list[list[Prediction]]:
    return scoring.at_least(result.found, result.threshold)


def _above(test: Sequence[Example], result: Outcome, floors: Mapping[str, float]) -> Counts:
    found = [
        [
            Prediction(explained.triple, explained.score)
            for explained in row
            if all(getattr(explained, part) >= least for part, least in floors.items())
        ]
        for row in result.explained
    ]
    return scoring.score(test, found)
