"""The joint model's accuracy and speed against GPLinker, and the paper's analyses.

    python -m benchmarks.joint DATA_FOLDER [--only PART ...] [--threads N]

Finished trainings are cached, so a stopped run goes on where it was.
"""

import argparse
from pathlib import Path

import torch

from benchmarks.joint.analyses import extras, paper_analyses
from benchmarks.joint.comparison import comparison
from benchmarks.joint.runs import all_runs
from benchmarks.reports import CACHE
from extraction.model_folder import best_device

PARTS = {"comparison": comparison, "extras": extras, "paper": paper_analyses}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="has the folders fault and maintie")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=CACHE, help="empty it after a code change")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    print(f"Device: {best_device()}. Threads: {options.threads}.")
    runs = all_runs(options.data)
    for part in options.only:
        PARTS[part](runs, options.cache)


if __name__ == "__main__":
    main()
