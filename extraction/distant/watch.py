"""Progress within one stage."""

from collections.abc import Callable, Collection, Iterator
from typing import TypeVar

from extraction.types import Progress

Item = TypeVar("Item")

# Called with the share that is done. It may raise to stop the work.
Watch = Callable[[float], None]


def unwatched(done: float) -> None:
    """The watch of a caller that does not look."""


def part(watch: Watch, start: float, end: float) -> Watch:
    """The watch of a step that takes the stage from `start` to `end`."""
    return lambda done: watch(start + done * (end - start))


def as_progress(watch: Watch) -> Progress:
    """For a step that names a stage of its own."""
    return lambda _stage, done: watch(done)


def paused(watch: Watch, done: float) -> Watch:
    """The watch of a side step: the stage stands still, but can still be stopped."""
    return part(watch, done, done)


def watched(items: Collection[Item], watch: Watch, every: int = 100) -> Iterator[Item]:
    for index, item in enumerate(items):
        if index % every == 0:
            watch(index / len(items))
        yield item
    watch(1.0)
