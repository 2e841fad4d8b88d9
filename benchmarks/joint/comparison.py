"""`accurate` and `fast` against GPLinker."""

from collections.abc import Mapping
from pathlib import Path

from benchmarks.joint import gplinker_training
from benchmarks.joint.analyses import with_interval
from benchmarks.joint.runs import Run, folder_for, outcome
from benchmarks.joint.speed import Extract, speeds
from benchmarks.reports import plot, table
from extraction import scoring
from extraction.evaluation import Evaluation, evaluate
from extraction.joint.model import JointModel
from extraction.model_folder import best_device

BASELINE = "GPLinker"
LEAST_BASELINE_F1 = 0.60


def comparison(runs: Mapping[str, Run], cache: Path) -> None:
    examples, validation, test, schema, settings = runs["fast"]
    texts, device = [example.text for example in test], best_device()
    recipe = examples, validation, settings.encoder, gplinker_training.RECIPE
    baseline, checks = gplinker_training.trained(
        examples, validation, schema, settings.encoder, folder_for(recipe, cache), device
    )
    ours = {name: outcome(runs[name], cache) for name in ("accurate", "fast")}
    found = {BASELINE: baseline.extract(texts, scoring.LOWEST_SCORE)}
    found |= {name: result.found for name, result in ours.items()}
    thresholds = {BASELINE: baseline.threshold} | {n: r.threshold for n, r in ours.items()}
    scores = {n: evaluate(test, found[n], thresholds[n], schema.relations) for n in found}
    counts = {
        name: list(map(scoring.count, test, scoring.at_least(found[name], thresholds[name])))
        for name in found
    }
    table(
        "Accuracy on test.jsonl",
        ["", "Precision", "Recall", "F1", "Over GPLinker", "Area under PR"],
        [
            [
                name,
                score.overall.precision,
                score.overall.recall,
                with_interval(score.overall),
                "{:+.3f} ({:+.3f} to {:+.3f})".format(
                    score.overall.f1 - scores[BASELINE].overall.f1,
                    *scoring.gain_interval(counts[name], counts[BASELINE]),
                ),
                score.area,
            ]
            for name, score in scores.items()
        ],
    )
    if scores[BASELINE].overall.f1 < LEAST_BASELINE_F1:
        print(f"\nBelow F1 {LEAST_BASELINE_F1}, this GPLinker does not count as a baseline.")
    _breakdowns(scores)
    plot(cache / "joint-pr.png", "Recall", "Precision", {n: s.curve for n, s in scores.items()})

    best = gplinker_training.best(checks)
    table(
        "Training; GPLinker's up to its best check",
        ["", "CPU seconds", "Share of GPLinker's", "Seconds", "Threads", "Peak MB"],
        [[BASELINE, round(best.cpu_seconds), 1.0, "", "", ""]]
        + [
            [name, round(cpu), cpu / best.cpu_seconds, round(seconds), threads, round(megabytes)]
            for name, ((seconds, cpu, megabytes, threads), _, _) in ours.items()
        ],
    )
    print("\nGPLinker's validation F1 at each check:", *(f"{check.f1:.3f}" for check in checks))

    models: dict[str, Extract] = {BASELINE: baseline.extract}
    models |= {name: JointModel.load(runs[name].folder(cache)).extract for name in ours}
    measured = speeds(models, texts)
    usual = measured[BASELINE].passages_per_second
    table(
        "Inference",
        ["", "Passages a second", "Times GPLinker's", "Peak GPU MB"],
        [
            [name, f"{rate:.1f}", f"{rate / usual:.1f}", round(peak) or ""]
            for name, (rate, peak) in measured.items()
        ],
    )


def _breakdowns(scores: Mapping[str, Evaluation]) -> None:
    for title in ("relations", "overlaps", "triple_counts", "sweep"):
        columns = [getattr(score, title) for score in scores.values()]
        table(
            f"Precision / recall / F1: {title.replace('_', ' ')}",
            ["", "Triples", *scores],
            [
                [str(group), figures.triples]
                + [
                    "{0.precision:.2f} / {0.recall:.2f} / {0.f1:.3f}".format(c[group])
                    for c in columns
                ]
                for group, figures in columns[0].items()
            ],
        )
