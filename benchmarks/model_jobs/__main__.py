"""Times the model jobs and commands at several sizes, and prediction against the bare model."""

import argparse
from pathlib import Path

from benchmarks.model_jobs.apart import in_a_process
from benchmarks.reports import table

_PARTS = ["sizes", "ratio"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--passages", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--only", nargs="+", choices=_PARTS, default=_PARTS)
    options = parser.parse_args()
    if "sizes" in options.only:
        runs = [in_a_process("sizes", options.data, count) for count in options.passages]
        table(
            "Model jobs on a tiny encoder: seconds (peak MB), by passages",
            ["", *(f"{count:,}" for count in options.passages)],
            ([name, *("{:.2f} ({:.0f})".format(*run[name]) for run in runs)] for name in runs[0]),
        )
    if "ratio" in options.only:
        table(
            "Prediction through the job against the bare model, on the default encoder",
            ["Model", "Passages", "Proposals", "Bare, s", "Job, s", "Speed", "First job, s"],
            in_a_process("ratio", options.data),
        )


if __name__ == "__main__":
    main()
