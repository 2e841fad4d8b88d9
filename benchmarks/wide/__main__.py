"""Builds projects of several sizes, and times every page, endpoint, job and command in each."""

import argparse
import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.driving import Site
from benchmarks.in_process import call_in
from benchmarks.services import PostgreSQL, Redis
from benchmarks.wide.results import report

_PARTS = ["requests", "commands", "sweeping"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--passages", type=int, nargs="+", default=[1000, 100_000, 1_000_000])
    parser.add_argument("--postgresql", action="store_true", help="and Redis, of its own")
    parser.add_argument("--only", nargs="*", choices=_PARTS, default=_PARTS)
    parser.add_argument("--folder", type=Path, help="keeps the projects for the next run")
    options, results = parser.parse_args(), {}
    with ExitStack() as stack:
        folder = options.folder or Path(stack.enter_context(TemporaryDirectory()))
        if options.postgresql:
            os.environ["TEST_DATABASE_URL"] = stack.enter_context(PostgreSQL()).url
            os.environ["TEST_BROKER_URL"] = stack.enter_context(Redis()).url
        for passages in options.passages:
            with ProcessPoolExecutor(1, get_context("spawn")) as process:
                own = folder / str(passages)
                site = Site(own / "home")
                work = (site, options.data, own, passages, options.only)
                results[passages] = process.submit(
                    call_in, site, "benchmarks.wide.run", "run", *work
                ).result()
    report(results)
    if failed := sum(len(found.failures) for found in results.values()):
        raise SystemExit(f"Parts that failed: {failed}.")


if __name__ == "__main__":
    main()
