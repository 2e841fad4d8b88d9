"""What a checked triple costs over three rounds, with the human labels playing the reviewer.

    python -m benchmarks.loop DATA_FOLDER [--cache FOLDER] [--threads N]

Each finished step is cached with its database, so a stopped run goes on where it was.
"""

import argparse
from pathlib import Path

import torch

from benchmarks.driving import Site
from benchmarks.in_process import module_in
from benchmarks.reports import CACHE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, help="has the folder fault")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--cache", type=Path, default=CACHE, help="empty it after a code change")
    options = parser.parse_args()
    torch.set_num_threads(options.threads)
    site = Site(options.cache / "loop")
    site.environment["DATABASE_URL"] = ""  # the steps are cached as copies of SQLite's file
    module_in(site, "benchmarks.loop.report").report(options.data / "fault", options.cache)


if __name__ == "__main__":
    main()
