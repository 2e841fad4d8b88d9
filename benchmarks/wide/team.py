"""The people who go through a running site."""

import html
import json
import re
import time
from collections.abc import Callable
from typing import Any

import requests

from annotator.models import Job, Project
from benchmarks.wide.building import ANNOTATORS, SLUG
from benchmarks.wide.clock import Clock, Visitor
from benchmarks.wide.results import Case

SAVES = 20  # of each kind that people make all day


class Team:
    def __init__(self, clock: Clock, address: str) -> None:
        self.clock, self._timed = clock, list(Job.objects.values_list("pk", flat=True))
        self.manager, self.reviewer, *self.annotators = (
            Visitor(clock, address, SLUG, name) for name in ("manager", "reviewer", *ANNOTATORS)
        )

    @property
    def project(self) -> Project:
        return Project.objects.get(slug=SLUG)

    def forget_jobs(self) -> None:
        """Waits for them to end, however they do."""
        while Job.objects.filter(state__in=Job.UNFINISHED).exists():
            time.sleep(0.02)
        self._timed += Job.objects.values_list("pk", flat=True)

    def finish_jobs(self, case: str = "", meanwhile: Callable[[], None] = lambda: None) -> None:
        """Times the one just started, if any. Its row may go with its project."""
        started, unfinished = time.perf_counter(), Job.objects.filter(state__in=Job.UNFINISHED)
        job = Job.objects.exclude(pk__in=self._timed).order_by("id").last()
        while unfinished.exists():
            meanwhile()
            time.sleep(0.02)
        if job:
            self._timed += Job.objects.values_list("pk", flat=True)
            for failed in Job.objects.filter(pk=job.pk).exclude(state=Job.State.DONE):
                raise RuntimeError(f"{failed.kind}: {failed.message}")
            seconds = time.perf_counter() - started
            self.clock.results.seconds[Case("job", job.kind, case)].append(seconds)


def leads_to(reply: requests.Response) -> str:
    return reply.headers.get("Location") or reply.headers["HX-Push-Url"]


def id_in(path: str) -> int:
    return int(re.findall(r"/(\d+)/", path)[-1])


def field(reply: requests.Response, name: str) -> str:
    """The value of the first form field of that name."""
    return html.unescape(str(re.findall(rf'name="{name}"[^>]* value="([^"]*)"', reply.text)[0]))


def editor_state(reply: requests.Response) -> Any:
    return json.loads(html.unescape(re.findall(r'data-state="([^"]*)"', reply.text)[0]))
