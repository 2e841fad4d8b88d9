"""The commands that need no model, and the edits that go through the whole project."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from annotator.actions.exports import FORMATS
from benchmarks.driving import Site
from benchmarks.wide.building import SLUG
from benchmarks.wide.clock import Clock
from benchmarks.wide.team import Team


def commands(clock: Clock, folder: Path) -> None:
    for _ in range(3):
        clock.command("status", SLUG, "--json")
        clock.command("add_member", SLUG, "reviewer", "--role", "reviewer")
    clock.command("reset_password", "reviewer")
    folder.mkdir(exist_ok=True)
    for name in sorted(FORMATS.keys() - {"distant"}):
        with TemporaryDirectory(dir=folder) as target:
            clock.command("export", SLUG, "--format", name, "--output", f"{target}/out", case=name)
    clock.command("backup", folder / "backup.zip")
    clock.command("restore", folder / "backup.zip", site=Site(folder / "restored"))
    shutil.rmtree(folder)


def sweeping_edits(team: Team) -> None:
    """They leave the project unfit for another run."""
    person = team.manager
    person.call("PATCH", "", "one annotator in place of two", annotators=1)
    team.finish_jobs()
    person.post("delete/", name=team.project.name)
    team.finish_jobs()
