from collections.abc import Iterator
from typing import Any

from django.urls import get_resolver

from benchmarks.wide.results import Results


def untimed_routes(results: Results) -> list[str]:
    timed = {case.name.split()[-1] for case in results.seconds if case.kind in ("page", "endpoint")}
    return sorted(set(_names(get_resolver().url_patterns, "")) - timed)


def _names(patterns: list[Any], prefix: str) -> Iterator[str]:
    for pattern in patterns:
        if hasattr(pattern, "url_patterns"):
            within = f"{pattern.namespace}:" if pattern.namespace else prefix
            yield from _names(pattern.url_patterns, within)
        else:
            yield prefix + pattern.name
