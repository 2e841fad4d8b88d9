"""Two machines, each with a home folder of its own, that share only the three servers."""

import json
from contextlib import suppress
from pathlib import Path
from zipfile import ZipFile

from benchmarks.driving import Site
from benchmarks.services import wait_until
from benchmarks.team.deployments import Composed
from benchmarks.team.project import Team


def run(team: Team, deployment: Composed) -> list[list[object]]:
    homes = [deployment.folder / name for name in ("first", "second")]
    deployment.services = {"web": "web"}
    for home in homes:
        site = Site(home, **deployment.settings)
        for service in ("worker", "model-worker"):
            deployment.spawn(f"{home.name} {service}", deployment.command(service), site)
    deployment.start()
    wait_until(lambda: team.count("worker") == 4, "four workers")
    assert all(map(deployment.healthy, ("web", "worker", "model-worker")))
    assert team.ending(team.start_import(20_000)) == "done"

    rows = []
    for name, start in [
        ("Train, then predict", team.start_training),
        ("Distant labelling", lambda: team.press("distant/")),
    ]:
        job = start()
        workers = _chunk_workers(team, job)
        assert team.ending(job) == "done", team.job(job, "outcome")
        assert len(workers) == 2, workers
        rows.append([name, *sorted(workers.values(), reverse=True)])
    assert not any((home / "files").exists() for home in [deployment.home, *homes])
    return rows


def _chunk_workers(team: Team, job: int) -> dict[str, int]:
    """How many chunks each worker was seen with. The rows go when the job ends."""
    seen: dict[int, str] = {}

    def has_ended() -> bool:
        seen.update(
            team.deployment.rows("SELECT id, worker FROM annotator_chunk WHERE worker > ''")
        )
        return team.job(job, "state") not in ("queued", "running")

    wait_until(has_ended, "the job", 240)
    return {worker: list(seen.values()).count(worker) for worker in seen.values()}


def differences(one: Path, other: Path) -> list[str]:
    """The tables and files in which two backups differ."""
    first, second = map(_contents, (one, other))
    return [name for name in first.keys() | second.keys() if first.get(name) != second.get(name)]


def _contents(backup: Path) -> dict[str, object]:
    """Rows are compared as values, and in no order: databases sort keys and text differently."""
    with ZipFile(backup) as archive:
        return {
            name: sorted(map(_as_values, archive.open(name)))
            if name.startswith("tables/")
            else archive.read(name)
            for name in archive.namelist()
        }


def _as_values(row: bytes) -> str:
    values = json.loads(row)
    for at, value in enumerate(values):
        with suppress(TypeError, ValueError):
            values[at] = json.loads(value)  # a JSON column
    return json.dumps(values, sort_keys=True)
