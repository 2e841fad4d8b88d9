"""What was timed, as tables with the worst first."""

from math import isnan
from statistics import median
from typing import Literal, NamedTuple

from benchmarks.reports import table

_QUICK_SECONDS = 0.1


class Case(NamedTuple):
    kind: Literal["page", "endpoint", "job", "command"]
    name: str
    detail: str


class Results(NamedTuple):
    seconds: dict[Case, list[float]]
    megabytes: dict[Case, float]
    untimed: list[str]  # routes
    failures: list[str]


def report(by_size: dict[int, Results]) -> None:
    sizes, runs = [f"{size:,}" for size in by_size], list(by_size.values())
    medians = {
        case: [median(run.seconds.get(case, [float("nan")])) for run in runs]
        for case in runs[-1].seconds
    }
    worst_first = sorted(medians.items(), key=lambda item: -item[1][-1])
    requests = [item for item in worst_first if item[0].kind in ("page", "endpoint")]
    table(
        "Pages and endpoints: median milliseconds, by passages",
        ["Route", "Case", *sizes, "Largest over smallest", "Slowest run"],
        (
            [
                *case[1:],
                *(round(1000 * time) for time in times),
                f"{times[-1] / times[0]:.1f}",
                round(1000 * max(runs[-1].seconds[case])),
            ]
            for case, times in requests
        ),
    )
    quick = sum(times[-1] <= _QUICK_SECONDS for _, times in requests)
    print(f"\nWithin 100 ms at the largest size: {quick} of {len(requests)}.")
    print(f"Routes not timed: {', '.join(runs[-1].untimed) or 'none'}.")
    table(
        "Jobs and commands: seconds, by passages",
        ["Kind", "Name", "Case", *sizes],
        (
            [*case, *("" if isnan(time) else f"{time:.2f}" for time in times)]
            for case, times in worst_first
            if case.kind in ("job", "command")
        ),
    )
    table(
        "Peak megabytes, by passages",
        ["Command", "Case", *sizes],
        (
            [*case[1:], *(round(run.megabytes.get(case, 0)) for run in runs)]
            for case in runs[-1].megabytes
        ),
    )
