"""Whole pages through Django, and whole runs of the export command."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from django.contrib.auth.models import User
from django.test import Client
from django.urls import reverse

from annotator.models import Project
from benchmarks.driving import MANAGE
from benchmarks.graph.building import TAG

# The kernel would count this process's memory into a child's peak, so the child reports its own.
_WITH_PEAK = """
import atexit, pathlib, runpy, sys
atexit.register(lambda: print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1]))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Seconds(NamedTuple):
    """They differ where other work shares the machine, since all this runs on one core."""

    cpu: float
    elapsed: float


def size(slug: str) -> list[int]:
    project = Project.objects.get(slug=slug)
    largest = project.entities.order_by("-degree")[0].degree
    return [project.facts.count(), project.entities.count(), largest]


def pages(slug: str) -> dict[str, Seconds]:
    """Medians."""
    client = Client(SERVER_NAME="localhost")
    client.force_login(User.objects.get_or_create(username="benchmark", is_superuser=True)[0])
    ranked = Project.objects.get(slug=slug).entities.order_by("-degree", "key")
    largest, hub, usual = (ranked.filter(degree__lte=most)[0] for most in (10**9, 5100, 20))
    rare, other = ranked.filter(degree=1)[500:502]

    def time_of(view: str, *arguments: int, runs: int = 7, **query: object) -> Seconds:
        times = []
        for _ in range(runs):
            cpu, start = time.process_time(), time.perf_counter()
            response = client.get(reverse(view, args=[slug, *arguments]), query)  # type: ignore[arg-type]
            assert response.status_code == 200
            times.append((time.process_time() - cpu, time.perf_counter() - start))
        return Seconds(*map(statistics.median, zip(*times, strict=True)))

    return {
        "Search: part of a quarter of the names": time_of("graph", q="公司"),
        "Search: part of one name": time_of("graph", q=rare.name[1:]),
        "Search: no match": time_of("graph", q="none"),
        "Neighbourhood: 20 facts": time_of("entity", usual.pk),
        "Neighbourhood: 20 facts, two steps": time_of("entity", usual.pk, depth=2),
        "Neighbourhood: a hub of up to 5,100": time_of("entity", hub.pk),
        "Neighbourhood: that hub, by tag": time_of("entity", hub.pk, tag=TAG),
        "Neighbourhood: the largest hub": time_of("entity", largest.pk),
        "Neighbourhood: the largest hub, by tag": time_of("entity", largest.pk, runs=3, tag=TAG),
        "Path between two leaves": time_of("path", runs=3, to=other.pk, **{"from": rare.pk}),
        "List of facts": time_of("facts", runs=3),
        "Overview": time_of("graph", runs=3),
        "Overview, by tag": time_of("graph", runs=3, tag=TAG),
        "Likely duplicates": time_of("duplicates", runs=3),
    }


def export(slug: str, name: str, output: Path) -> tuple[Seconds, float]:
    """Seconds with the command's start, and peak megabytes."""
    arguments = ["export", slug, "--format", name, "--output", str(output)]
    cpu, start = sum(os.times()[2:4]), time.perf_counter()
    command = [sys.executable, "-c", _WITH_PEAK, MANAGE[1], *arguments]
    printed = subprocess.check_output(command, env=os.environ, text=True)
    taken = Seconds(sum(os.times()[2:4]) - cpu, time.perf_counter() - start)
    return taken, int(printed.split("\n", 1)[1].split()[0]) / 1024
