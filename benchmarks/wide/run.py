"""One size of project, in a process of its own."""

import sys
import traceback
from collections.abc import Callable
from pathlib import Path

import psutil

from annotator.models import Project
from benchmarks.driving import Site
from benchmarks.stopwatch import wait_until_idle
from benchmarks.wide import corpus, graph, labelling, managing, models, ontology, review
from benchmarks.wide.building import SLUG, build
from benchmarks.wide.clock import Clock, megabytes_in
from benchmarks.wide.commands import commands, sweeping_edits
from benchmarks.wide.coverage import untimed_routes
from benchmarks.wide.results import Case, Results
from benchmarks.wide.team import Team


def run(site: Site, data: Path, folder: Path, passages: int, parts: list[str]) -> Results:
    clock = Clock()
    if not Project.objects.filter(slug=SLUG).exists():
        build(clock, data, folder / "files", passages)
    if "requests" in parts:
        with site.serving() as server:
            wait_until_idle(server)
            team = Team(clock, server.address)
            for subject in (labelling, review, graph, corpus, ontology, managing, models):
                for walk in subject.WALKS:
                    _try(walk, team)
            web = psutil.Process(server.pid)
            for number, process in enumerate([web, *web.children()]):
                peak = megabytes_in(Path(f"/proc/{process.pid}/status"))
                name = " ".join(process.cmdline()[-3:-1]) if number else "serve"
                clock.results.megabytes[Case("command", name, "")] = peak
    if "commands" in parts:
        commands(clock, folder / "output")
    if "sweeping" in parts:
        with site.serving() as server:
            wait_until_idle(server)
            team = Team(clock, server.address)
            _try(ontology.migrating, team)
            _try(sweeping_edits, team)
    clock.results.untimed.extend(untimed_routes(clock.results))
    return clock.results


def _try(walk: Callable[[Team], None], team: Team) -> None:
    """One failure must not cost the rest of a long run. It fails the run at its end."""
    try:
        walk(team)
    except Exception:
        team.clock.results.failures.append(traceback.format_exc())
        print(team.clock.results.failures[-1], file=sys.stderr)
