"""Exits with 1 if anything does not hold. Needs PostgreSQL and Redis, and `weed` for machines."""

import argparse
import secrets
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.reports import table
from benchmarks.services import ObjectStore
from benchmarks.team import crashes, load, machines
from benchmarks.team.deployments import Composed, Deployment, OneMachine
from benchmarks.team.project import Team, make_backup

SETUPS = {"sqlite": OneMachine, "postgresql": Composed}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "checks",
        nargs="*",
        choices=[[], "load", "crashes", "machines"],
        metavar="load|crashes|machines",
    )
    parser.add_argument("--on", nargs="+", choices=SETUPS, default=list(SETUPS))
    parser.add_argument("--seconds", type=float, default=120, help="of load")
    parser.add_argument("--only", default="", help="the crashes with this word, such as disk")
    parser.add_argument("--keep", type=Path, help="a folder to keep the prepared project in")
    options = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up
    with _scratch() as scratch:
        prepared = (options.keep or scratch).resolve()
        _prepare(prepared, passages=8000 if "load" in options.checks else 1500)
        setups = [SETUPS[name] for name in options.on]
        if "crashes" in options.checks:
            for setup in setups:
                _crashes(setup, prepared, options.only)
        if "machines" in options.checks:
            _machines(prepared)
        if "load" in options.checks:
            results = [_load(setup, prepared, options.seconds) for setup in setups]
            table("Load", load.HEADER, (row for row, _holds in results))
            sys.exit(not all(holds for _row, holds in results))


def _prepare(prepared: Path, passages: int) -> None:
    if not (prepared / "site.zip").exists():
        prepared.mkdir(exist_ok=True)
        (prepared / "secret").write_text(secrets.token_hex(32))
        with _scratch() as folder, OneMachine(folder, **_settings(prepared)) as deployment:
            make_backup(deployment, prepared, passages)


def _load(setup: type[Deployment], prepared: Path, seconds: float) -> tuple[list[object], bool]:
    with _scratch() as folder, setup(folder, **_settings(prepared)) as deployment:
        team = _restored(deployment, prepared)
        deployment.start()
        return load.run(team, seconds)


def _crashes(setup: type[Deployment], prepared: Path, only: str) -> None:
    with (
        _scratch() as folder,
        _small_disk(folder) as is_small,
        setup(folder, **_settings(prepared)) as deployment,
    ):
        team = _restored(deployment, prepared)
        deployment.start()
        table(deployment.name, crashes.HEADER, crashes.run(team, only, may_fill_disk=is_small))
    if not is_small:
        print("A full disk was not tried: mounting a small one takes root.")


def _machines(prepared: Path) -> None:
    with (
        _scratch() as folder,
        ObjectStore() as store,
        Composed(folder, **_settings(prepared), **store.settings) as deployment,
    ):
        team = _restored(deployment, prepared)
        deployment.site.run("backup", folder / "again.zip")
        assert not machines.differences(prepared / "site.zip", folder / "again.zip")
        print("\nMoved from SQLite to PostgreSQL and S3, every table and file is the same.")
        header = ("Job", "One worker's chunks", "The other's")
        table("Two machines", header, machines.run(team, deployment))


def _restored(deployment: Deployment, prepared: Path) -> Team:
    deployment.site.run("restore", prepared / "site.zip")
    return Team(deployment, prepared)


def _settings(prepared: Path) -> dict[str, str]:
    """One secret key, so that the prepared sign-ins hold everywhere."""
    secret, encoder = (prepared / "secret").read_text(), str(prepared / "encoder")
    return {"TRIPLELOOM_SECRET_KEY": secret, "TRIPLELOOM_ENCODER": encoder}


@contextmanager
def _scratch() -> Iterator[Path]:
    with TemporaryDirectory(prefix="tripleloom-team-") as name:
        Path(name).chmod(0o711)  # PostgreSQL may run as another user
        yield Path(name)


@contextmanager
def _small_disk(folder: Path) -> Iterator[bool]:
    command = ["mount", "-t", "tmpfs", "-o", "size=600m,mode=711", "tmpfs", str(folder)]
    mounted = not subprocess.run(command, capture_output=True).returncode
    try:
        yield mounted
    finally:
        if mounted:
            subprocess.check_call(["umount", "--lazy", folder])


if __name__ == "__main__":
    main()
