"""40 annotators and 10 reviewers each save once a second, while jobs import and predict."""

import time
from collections import Counter

import numpy as np

from benchmarks.team.people import lost_saves
from benchmarks.team.project import Team

HEADER = (
    *("Set-up", "Saves", "Errors", "Lost", "Median ms", "p95 ms", "p99 ms"),
    *("Passages imported", "Passages predicted", "Time importing", "Time predicting"),
)
MOST_P95 = 0.2
_PASSAGES_AN_IMPORT = 20_000


def run(team: Team, seconds: float) -> tuple[list[object], bool]:
    """Each job is followed at once by another of its kind."""
    team.ending(team.start_import(100))
    team.ending(team.start_prediction())  # the worker has loaded its libraries
    team.ending(team.start_import(2000))  # for the first prediction to read
    tallies = ("passage", "passage WHERE joint_read > 0")
    before = list(map(team.count, tallies))
    starts = {
        "import": lambda: team.start_import(_PASSAGES_AN_IMPORT),
        "predict": team.start_prediction,
    }
    running, looks = Counter[str](), 0
    for start in starts.values():
        start()
    with team.working(annotators=40, reviewers=10, pause=1) as people:
        end = time.monotonic() + 2 + seconds
        while time.monotonic() < end:
            query = "SELECT kind, state FROM annotator_job WHERE state IN ('queued', 'running')"
            states = dict(team.deployment.rows(query))
            for kind, start in starts.items():
                running[kind] += states.get(kind) == "running"
                if kind not in states:
                    start()
            looks += 1
            time.sleep(0.5)
    done = [after - first for after, first in zip(map(team.count, tallies), before, strict=True)]
    failures = sum((person.failures for person in people), Counter[str]())
    failures["failed jobs"] = team.count("job WHERE state = 'failed'")
    times = [taken for person in people for taken in person.seconds]
    median, p95, p99 = np.percentile(times, [50, 95, 99])
    lost = lost_saves(team.deployment, people)
    row = [team.deployment.name, len(times), dict(+failures) or 0, lost]
    row += [round(1000 * figure) for figure in (median, p95, p99)]
    row += [*done, *(f"{running[kind] / looks:.0%}" for kind in starts)]
    return row, not failures.total() and not lost and p95 < MOST_P95 and all(done)
