"""Django knows one site for as long as a process lives, so each part gets a process."""

from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.driving import Site
from benchmarks.in_process import module_in


def in_a_process(part: str, *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_measure, part, *arguments).result()


def _measure(part: str, *arguments: object) -> Any:
    with TemporaryDirectory() as name:
        site = Site(Path(name) / "home")
        return module_in(site, f"benchmarks.model_jobs.{part}").run(site, Path(name), *arguments)
