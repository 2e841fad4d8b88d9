"""People who make the requests that the pages make, and note each save that was acknowledged."""

import html
import json
import re
import secrets
import threading
import time
from collections import Counter
from http.client import HTTPConnection, HTTPException
from typing import Any, NamedTuple
from urllib.parse import urlencode

from benchmarks.team import corpus
from benchmarks.team.deployments import Deployment, decoded

PROJECT = "/p/faults/"
_NOTHING = json.dumps({"mentions": [], "triples": []})


class Reply(NamedTuple):
    status: int
    address: str  # where the browser goes next
    text: str


class Browser:
    def __init__(self, port: int, session: str) -> None:
        self._connection = HTTPConnection("127.0.0.1", port, timeout=20)  # as the pages wait
        token = secrets.token_hex(16)
        cookies = f"tripleloom_session={session}; tripleloom_csrf={token}"
        self._headers = {"Cookie": cookies, "X-CSRFToken": token}

    def request(self, method: str, path: str, body: bytes | None = None, **headers: str) -> Reply:
        """The status is 0 if no answer came."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        try:
            self._connection.request(method, path, body, self._headers | headers)
            reply = self._connection.getresponse()
            address = reply.getheader("Location") or reply.getheader("HX-Push-Url") or path
            return Reply(reply.status, address, reply.read().decode())
        except (OSError, HTTPException):
            self._connection.close()
            return Reply(0, path, "")

    def open(self, path: str) -> Reply:
        reply = self.request("GET", path)
        return self.open(reply.address) if reply.status == 302 else reply

    def post(self, path: str, form: dict[str, object], **headers: str) -> Reply:
        kind = "application/x-www-form-urlencoded"
        return self.request("POST", path, urlencode(form).encode(), Content_Type=kind, **headers)


class Person(threading.Thread):
    """Saves every `pause` seconds. After a failure, sends the same again, as "Try again" does."""

    page: str

    def __init__(self, port: int, session: str, pause: float, delay: float) -> None:
        super().__init__(daemon=True)
        self._browser, self._pause, self._delay = Browser(port, session), pause, delay
        self.stopping, self.hurry = threading.Event(), threading.Event()
        self.is_saving = False
        self.acknowledged: dict[int, Any] = {}
        self.seconds: list[float] = []  # from when each save was due, so that a backlog counts
        self.failures = Counter[str]()

    def form(self, labels: str, revision: int) -> dict[str, object]:
        raise NotImplementedError

    def run(self) -> None:
        shown = self._browser.open(PROJECT + self.page)
        due = time.monotonic() + self._delay
        while not self.stopping.wait(max(0, due - time.monotonic())):
            shown = self._save(shown, due)
            due = time.monotonic() if self.hurry.is_set() else due + self._pause

    def _save(self, shown: Reply, due: float) -> Reply:
        found = re.search(r'data-state="([^"]*)"', shown.text)
        if not found:
            self.failures[f"no passage ({shown.status})"] += 1
            self.stopping.wait(0.2)
            return self._browser.open(PROJECT + self.page)
        state = json.loads(html.unescape(found[1]))
        form = self.form(json.dumps(_labels(state)), state["revision"])
        self.is_saving = True
        reply = self._browser.post(shown.address, form, HX_Request="true")
        self.is_saving = False
        if reply.status == 200:
            self.seconds.append(time.monotonic() - due)
            self.acknowledged[int(shown.address.split("/")[-2])] = corpus.faults(state["text"])
            return reply
        self.failures[f"status {reply.status}"] += 1
        self.stopping.wait(0.2)
        return self._browser.open(PROJECT + self.page) if reply.status == 409 else shown

    @staticmethod
    def stored(deployment: Deployment) -> dict[int, Any]:
        raise NotImplementedError


class Annotator(Person):
    page = "label/"

    def form(self, labels: str, revision: int) -> dict[str, object]:
        return {"labels": labels, "revision": revision}

    @staticmethod
    def stored(deployment: Deployment) -> dict[int, Any]:
        """One that was stored twice has a later revision."""
        query = "SELECT id, labels FROM annotator_annotation WHERE revision = 1"
        return {pk: _spans(decoded(labels)) for pk, labels in deployment.rows(query)}


class Reviewer(Person):
    page = "review/"

    def form(self, labels: str, revision: int) -> dict[str, object]:
        rest = {"rest": _NOTHING, "rejected": _NOTHING, "complete": ""}
        return {"labels": labels, "revision": revision, **rest}

    @staticmethod
    def stored(deployment: Deployment) -> dict[int, Any]:
        found: dict[int, Any] = {}
        for pk, *ends in deployment.rows(
            "SELECT passage_id, head_start, head_end, tail_start, tail_end FROM annotator_verdict"
            " WHERE accepted ORDER BY head_start"
        ):
            found.setdefault(pk, []).append((tuple(ends[:2]), tuple(ends[2:])))
        return found


def lost_saves(deployment: Deployment, people: list[Person]) -> int:
    saves = [(type(p), *save) for p in people for save in p.acknowledged.copy().items()]
    stored: dict[type, Any] = {kind: kind.stored(deployment) for kind in (Annotator, Reviewer)}
    return sum(stored[kind].get(pk) != labels for kind, pk, labels in saves)


def _labels(state: dict[str, Any]) -> dict[str, Any]:
    part, relation, fault = state["ontology"]["pairs"][0]
    found = corpus.faults(state["text"])
    return {
        "mentions": [end for head, tail in found for end in ([*head, part], [*tail, fault])],
        "triples": [[2 * number, relation, 2 * number + 1] for number in range(len(found))],
    }


def _spans(packed: dict[str, Any]) -> list[tuple[corpus.Span, corpus.Span]]:
    spans = [(start, end) for start, end, _type in packed["mentions"]]
    return sorted((spans[head], spans[tail]) for head, _relation, tail in packed["triples"])
