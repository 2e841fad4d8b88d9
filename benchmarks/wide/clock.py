"""Times requests and commands, and keeps each time under the name of its route or command."""

import json
import re
import secrets
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import urlsplit

import requests
from django.conf import settings
from django.contrib.auth.models import User
from django.test import Client
from django.urls import resolve

from annotator.actions.tokens import create_token
from benchmarks.driving import MANAGE, Site
from benchmarks.wide.results import Case, Results

RUNS = 5

# The kernel would count this process's memory into a child's peak, so the child reports its own.
_WITH_PEAK = """
import atexit, runpy, shutil, sys
atexit.register(shutil.copyfile, "/proc/self/status", sys.argv.pop(1))
sys.argv.pop(0)
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Clock:
    def __init__(self) -> None:
        self.results = Results(defaultdict(list), {}, [], [])

    def command(
        self, name: str, *arguments: object, case: str = "", site: Site | None = None
    ) -> None:
        with NamedTemporaryFile("r") as status:
            command = [sys.executable, "-c", _WITH_PEAK, status.name, MANAGE[1], name]
            started = time.perf_counter()
            subprocess.check_output(
                [*command, *map(str, arguments)], env=site.environment if site else None
            )
            which = Case("command", name, case)
            self.results.seconds[which].append(time.perf_counter() - started)
            self.results.megabytes[which] = megabytes_in(Path(status.name))


def megabytes_in(status: Path) -> float:
    """A process's peak."""
    return int(re.findall(r"VmHWM:\s*(\d+)", status.read_text())[0]) / 1024


class Visitor:
    """One person, on the pages and through the API. A relative path is within the project."""

    def __init__(self, clock: Clock, address: str, slug: str, name: str) -> None:
        self.user, self._clock, self._address = User.objects.get(username=name), clock, address
        self._roots = {False: f"/p/{slug}/", True: f"/api/projects/{slug}/"}
        client, csrf = Client(), secrets.token_hex(16)
        client.force_login(self.user)
        cookies = f"{settings.SESSION_COOKIE_NAME}={client.session.session_key}"
        self._headers = {
            False: {
                "Cookie": f"{cookies}; {settings.CSRF_COOKIE_NAME}={csrf}",
                "X-CSRFToken": csrf,
            },
            True: {"Authorization": f"Bearer {create_token(self.user, 'benchmark', days=1)}"},
        }
        self._session = requests.Session()

    def open(self, path: str, case: str = "", runs: int = RUNS) -> requests.Response:
        return [self.send("GET", path, case) for _ in range(runs)][-1]

    def post(self, path: str, case: str = "", /, **form: object) -> requests.Response:
        return self.send("POST", path, case, data=form)

    def swap(self, path: str, case: str = "", /, **form: object) -> requests.Response:
        """As htmx posts."""
        return self.send("POST", path, case, data=form, headers={"HX-Request": "true"})

    def read(self, path: str, case: str = "", runs: int = RUNS) -> Any:
        return [self.call("GET", path, case) for _ in range(runs)][-1]

    def call(self, method: str, path: str, case: str = "", /, **body: object) -> Any:
        reply = self.send(method, path, case, api=True, json=body or None)
        return (
            json.loads(reply.content) if "json" in reply.headers.get("Content-Type", "") else None
        )

    def begin_download(self, path: str, *, api: bool = False) -> None:
        """The `export` command is timed to the end."""
        self.send("GET", path, "until the download begins", api=api, stream=True).close()

    def send(
        self, method: str, path: str, case: str = "", *, api: bool = False, **more: Any
    ) -> requests.Response:
        path = path if path.startswith("/") else self._roots[api] + path
        more["headers"] = self._headers[api] | more.get("headers", {})
        started = time.perf_counter()
        reply = self._session.request(method, self._address + path, allow_redirects=False, **more)
        seconds = time.perf_counter() - started
        if not reply.ok:
            raise RuntimeError(f"{method} {path}: {reply.status_code} {reply.text[:300]}")
        parts = urlsplit(path)
        route = f"{method} {resolve(parts.path).view_name}"
        which = Case("endpoint" if api else "page", route, case or parts.query)
        self._clock.results.seconds[which].append(seconds)
        return reply
