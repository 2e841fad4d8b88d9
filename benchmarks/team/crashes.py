"""One failure after another, while people keep saving. Each returns how it ended, or raises."""

import json
import time
from collections.abc import Callable, Iterator
from contextlib import suppress

from benchmarks.services import wait_until
from benchmarks.team import corpus
from benchmarks.team.deployments import decoded
from benchmarks.team.people import Person, lost_saves
from benchmarks.team.project import Team

HEADER = ("Failure", "Outcome", "Saves so far", "Lost", "Seconds")
_PASSAGES = 15_000  # enough for a failure to fall inside the import
_DOUBLED_PROPOSALS = """SELECT count(*) FROM (SELECT 1 FROM annotator_proposal
    GROUP BY passage_id, head_start, head_end, tail_start, tail_end, relation_id, version_id
    HAVING count(*) > 1) doubled"""


def _half_imported(team: Team) -> tuple[int, int]:
    """The job, and how many passages there will be."""
    expected = team.count("passage") + _PASSAGES
    job = team.start_import(_PASSAGES)
    team.wait_for(job, f"(SELECT count(*) FROM annotator_passage) > {expected - _PASSAGES}")
    return job, expected


def _during_an_import(team: Team, strike: Callable[[], None]) -> str:
    job, expected = _half_imported(team)
    strike()
    team.deployment.start()
    ending = _resumed(team, job)
    assert team.count("passage") == expected
    return ending


def _resumed(team: Team, job: int) -> str:
    assert team.ending(job) == "done", team.job(job, "outcome")
    assert team.job(job, "attempts") == 2, "the failure missed the job"
    return "Done at the second attempt"


def worker_killed_in_an_import(team: Team, people: list[Person]) -> str:
    return _during_an_import(team, lambda: team.deployment.kill_worker("short"))


def worker_killed_in_a_prediction(team: Team, people: list[Person]) -> str:
    read = team.count("passage WHERE joint_read > 0")
    job = team.start_prediction()
    team.wait_for(job, f"(SELECT count(*) FROM annotator_passage WHERE joint_read > 0) > {read}")
    team.deployment.kill_worker("models")
    team.deployment.start()
    return _resumed(team, job)


def worker_killed_in_a_training(team: Team, people: list[Person]) -> str:
    versions = team.count("modelversion WHERE kind = 'joint'")
    job = team.start_training()
    team.wait_for(job, "stage = 'training'")
    team.deployment.kill_worker("models")
    team.deployment.start()
    ending = _resumed(team, job)
    assert team.count("modelversion WHERE kind = 'joint'") == versions + 1
    return ending


def worker_stopped_in_an_import(team: Team, people: list[Person]) -> str:
    job, expected = _half_imported(team)
    team.deployment.stop("short")
    assert (team.job(job, "state"), team.job(job, "attempts")) == ("queued", 0)
    team.deployment.start()
    assert (team.ending(job), team.count("passage")) == ("done", expected)
    return "Done, and no attempt lost"


def broker_emptied_or_restarted(team: Team, people: list[Person]) -> str:
    """One job runs, and one waits with its message in the broker."""
    expected = team.count("passage") + 2 * (_PASSAGES + 10)
    for strike in (team.deployment.empty_broker, team.deployment.kill_broker):
        uploads = [team.upload(_PASSAGES), team.upload(10)]
        running, waiting = map(team.press, uploads)
        assert team.job(waiting, "state") == "queued"
        strike()
        team.deployment.start()
        assert team.ending(running) == team.ending(waiting) == "done"
    assert team.count("passage") == expected
    return "All four jobs done"


def database_killed_in_an_import(team: Team, people: list[Person]) -> str:
    return _during_an_import(team, team.deployment.kill_database)


def web_process_killed_in_saves(team: Team, people: list[Person]) -> str:
    for _ in range(3):
        _wait_for_saves(people)
        for person in people:
            person.hurry.set()
        wait_until(lambda: sum(person.is_saving for person in people) > 1, "saves under way")
        team.deployment.kill_web()
        for person in people:
            person.hurry.clear()
        team.deployment.start()
    return "Each save that was cut off was sent again"


def disk_full_in_an_import(team: Team, people: list[Person]) -> str:
    deployment = team.deployment
    job, expected = _half_imported(team)
    refused = _failures(people)
    filler = deployment.folder / "filler"
    with suppress(OSError), filler.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(2**20))
    # PostgreSQL may still find room for a save in the pages that it has.
    wait_until(
        lambda: _failures(people) > refused or team.job(job, "state") == "failed", "a refusal"
    )
    time.sleep(3)
    filler.unlink()
    time.sleep(1)  # PostgreSQL stops if it cannot write its log
    deployment.start()
    if team.ending(job) == "done":
        ending = "Done once there was room"
    else:
        ending = f"Failed: “{decoded(team.job(job, 'outcome'))['en']}”"
        assert "disk is full" in ending
        assert team.ending(team.press(team.upload(_PASSAGES, again=True))) == "done"
    assert team.count("passage") == expected
    return ending


FAILURES = [
    worker_killed_in_an_import,
    worker_killed_in_a_prediction,
    worker_killed_in_a_training,
    worker_stopped_in_an_import,
    broker_emptied_or_restarted,
    database_killed_in_an_import,
    web_process_killed_in_saves,
]


def run(team: Team, only: str, *, may_fill_disk: bool) -> Iterator[list[object]]:
    deployment = team.deployment
    with team.working(annotators=3, reviewers=1, pause=1) as people:
        for failure in FAILURES + [disk_full_in_an_import] * may_fill_disk:
            if only not in failure.__name__:
                continue
            began = time.monotonic()
            _wait_for_saves(people)
            outcome = failure(team, people)
            _wait_for_saves(people)
            lost = lost_saves(deployment, people)
            assert not lost
            assert not deployment.value(_DOUBLED_PROPOSALS)
            name, saves = failure.__name__.replace("_", " "), sum(len(p.seconds) for p in people)
            yield [name.capitalize(), outcome, saves, lost, round(time.monotonic() - began)]
    assert not team.count("job WHERE state IN ('queued', 'running')")
    (sample := deployment.folder / "sample.jsonl").write_bytes(corpus.json_lines(range(1)))
    assert json.loads(deployment.site.run("extract", "faults", sample))["spo_list"]


def _wait_for_saves(people: list[Person]) -> None:
    before = [len(person.seconds) for person in people]
    saved = lambda: all(len(p.seconds) > n for p, n in zip(people, before, strict=True))  # noqa: E731
    wait_until(saved, "everyone to save again")


def _failures(people: list[Person]) -> int:
    return sum(person.failures.total() for person in people)
