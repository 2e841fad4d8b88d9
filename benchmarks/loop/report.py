"""Runs the steps, and prints the tables."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import accumulate
from pathlib import Path

from annotator.models import Split
from benchmarks.joint.analyses import with_interval
from benchmarks.loop.reviewer import true_triples
from benchmarks.loop.steps import BUDGET, Outcome, Steps
from benchmarks.reports import plot, table
from extraction import calibration, scoring
from extraction.evaluation import Figures
from extraction.scoring import Counts

PEERS_TRIPLE, PEERS_PASSAGE = 8, 1  # actions of one person in Label Studio or doccano
TARGETS = {0.5: 1 / 4, 0.9: 1 / 3}  # recovered: the share of the peers' cost


def report(data: Path, cache: Path) -> None:
    steps = Steps(data)
    steps.run("set-up", None, steps.set_up)
    models = [steps.run("model-0", "set-up", partial(steps.retrain, with_bag=True))]
    reviews = []
    rounds: list[Callable[[], Outcome]] = [steps.verdicts_alone]
    rounds += [partial(steps.complete, share) for share in (0.5, 1)]
    for number, review in enumerate(rounds, 1):
        steps.run(f"queue-{number}", f"model-{number - 1}", steps.predict)
        reviews.append(steps.run(f"review-{number}", f"queue-{number}", review))
        retrain = partial(steps.retrain, with_bag=True)
        models.append(steps.run(f"model-{number}", f"review-{number}", retrain))
    _rounds(steps, reviews, models, cache)

    as_false = steps.run("as-false", "review-1", steps.retrain_with_unjudged_as_false)
    _compare(steps, "After verdicts alone", {"unjudged masked": models[1], "as false": as_false})
    orders = {}
    for name in ("informative", "random"):
        steps.run(f"review-{name}", "queue-1", partial(steps.spend, informative=name != "random"))
        orders[name] = steps.run(f"model-{name}", f"review-{name}", steps.retrain)
    _compare(steps, f"After {BUDGET} actions on whole passages", orders)
    for number in [n for n, model in enumerate(models) if model.continued][:1]:
        afresh = partial(steps.retrain, may_continue=False)
        rival = steps.run(f"afresh-{number}", f"review-{number}", afresh)
        _compare(steps, f"Round {number}", {"continued": models[number], "started over": rival})


def _rounds(steps: Steps, reviews: list[Outcome], models: list[Outcome], cache: Path) -> None:
    spent = [0, *accumulate(sum(actions for actions, _ in r.work) for r in reviews)]
    gained = [0, *accumulate(sum(triples for _, triples in r.work) for r in reviews)]
    scores = [Figures.of(_counts(steps, model)) for model in models]
    rows = []
    for n, model in enumerate(models):
        figures = with_interval(scores[n]), *_calibration_errors(steps, model)
        rows.append([n, spent[n], gained[n], *figures, *_training(model)])
    header = ["Round", "Actions", "Correct triples", "Test F1", "Calibration error", "Uncalibrated"]
    table("The rounds", [*header, "Training", "CPU seconds"], rows)
    work = [step for review in reviews for step in review.work]
    curve = list(zip(*map(accumulate, zip(*work, strict=True)), strict=True))
    _costs(steps, curve)
    f1s = [(actions, score.f1) for actions, score in zip(spent, scores, strict=True)]
    plot(cache / "loop-f1.png", "Actions", "F1 on test.jsonl", {"joint extractor": f1s})
    plot(cache / "loop-triples.png", "Actions", "Correct triples", {"Tripleloom": curve})


def _costs(steps: Steps, curve: Sequence[tuple[int, int]]) -> None:
    steps.return_to("set-up")
    truth = true_triples(steps.project, steps.pool)
    pool = steps.project.passages.filter(document__name="pool.jsonl")
    unreserved, validation = (
        [len(truth[pk]) for pk in pool.filter(split=split).values_list("pk", flat=True)]
        for split in (Split.TRAIN, Split.VALIDATION)
    )
    peers = PEERS_TRIPLE + PEERS_PASSAGE * len(unreserved) / sum(unreserved)
    rows = []
    for share, target in TARGETS.items():
        actions, triples = next(point for point in curve if point[1] >= share * sum(unreserved))
        cost = actions / triples
        rows.append([f"{share:.0%}", actions, cost, peers, cost / peers, target])
    table(
        f"Actions for each correct triple: {sum(unreserved)} in {len(unreserved)} passages",
        ["Recovered", "Actions", "For each triple", "In the peers", "Share of that", "Target"],
        rows,
    )
    print(f"\nNot counted: {sum(validation)} triples in {len(validation)} validation passages.")


def _compare(steps: Steps, title: str, models: Mapping[str, Outcome]) -> None:
    counts = {name: _counts(steps, model) for name, model in models.items()}
    table(
        title,
        ["", "Validation F1", "Test F1", "Training", "CPU seconds"],
        [
            [name, model.validation_f1, with_interval(Figures.of(counts[name])), *_training(model)]
            for name, model in models.items()
        ],
    )
    gain = scoring.gain_interval(*counts.values())
    print("\nThe first's gain on test lies within {:+.3f} and {:+.3f}.".format(*gain))


def _training(model: Outcome) -> tuple[str, int]:
    how = "continued" if model.continued else "started over"
    return how if model.took_over else f"{how}, set aside", round(model.cpu_seconds)


def _counts(steps: Steps, model: Outcome) -> list[Counts]:
    return list(map(scoring.count, steps.test, scoring.at_least(model.found, model.threshold)))


def _calibration_errors(steps: Steps, model: Outcome) -> tuple[float, float]:
    """Over what would be proposed. The many triples that score near 0 would flatter it."""
    judged = list(scoring.judged_scores(steps.test, scoring.at_least(model.found, model.threshold)))
    raw = (model.calibration or calibration.Calibration()).inverse()
    before = [(raw(score), is_right) for score, is_right in judged]
    return calibration.calibration_error(judged), calibration.calibration_error(before)
