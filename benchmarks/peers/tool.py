"""What the benchmark asks of each tool."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import psutil
import requests
from playwright.sync_api import Page

from benchmarks.peers.browsing import Hands
from benchmarks.peers.sentences import DIGITS, Sentence

_POLL_SECONDS = 0.025
_PATIENCE = 600


class Tool(ABC):
    name: str
    version: str
    text_selector: str  # of the elements that hold the text on screen, and nothing else
    submit_key: str  # the last one that `label` presses
    saved_selector = (
        "body"  # of the word that it is saved, where the next text does not wait for that
    )

    address: str
    web_processes: list[psutil.Process]

    def __init__(self, installed_in: Path, home: Path) -> None:
        self.installed_in, self.home = installed_in, home
        self.session = requests.Session()
        self.session.trust_env = False  # no proxy

    def send(self, method: str, path: str, **arguments: Any) -> requests.Response:
        response = self.session.request(method, self.address + path, timeout=_PATIENCE, **arguments)
        if not response.ok:
            raise SystemExit(f"{self.name}: {path}: {response.status_code} {response.text[:300]}")
        return response

    def get(self, path: str, **parameters: object) -> Any:
        return self.send("GET", path, params=parameters).json()

    def post(self, path: str, /, **fields: object) -> Any:
        return self.send("POST", path, json=fields).json()

    def poll(self, path: str, has_ended: Callable[[Any], object]) -> Any:
        deadline = time.monotonic() + _PATIENCE
        while not has_ended(found := self.get(path)):
            if time.monotonic() > deadline:
                raise SystemExit(f"{self.name}: {path} did not end.")
            time.sleep(_POLL_SECONDS)
        return found

    def cpu_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.web_processes)

    @abstractmethod
    def running(self) -> AbstractContextManager[None]:
        """On loopback and SQLite, with `session` signed in."""

    @abstractmethod
    def new_project(self) -> str:
        """With the fault ontology, and one person to a sentence."""

    @abstractmethod
    def file_of(self, sentences: Sequence[Sentence], *, labelled: bool) -> bytes: ...

    @abstractmethod
    def import_file(self, project: str, content: bytes) -> None:
        """Returns when the sentences can be worked on."""

    @abstractmethod
    def count(self, project: str) -> int: ...

    @abstractmethod
    def annotated_twice(self, sentences: Sequence[Sentence]) -> str:
        """A new project in which two people have labelled each of them."""

    @abstractmethod
    def export(self, project: str) -> bytes: ...

    @abstractmethod
    def annotations_in(self, exported: bytes) -> Iterator[Sentence]:
        """One for each person who labelled it, or else for its imported answer."""

    @abstractmethod
    def sign_in(self, page: Page, project: str) -> str:
        """Returns the path of the labelling page."""

    def get_ready(self, page: Page) -> None:  # noqa: B027
        """What a person does once on that page. It is not counted."""

    @abstractmethod
    def label(self, hands: Hands, sentence: Sentence) -> None:
        """In the fewest actions that we could find, up to the key that moves on."""

    @abstractmethod
    def label_by_api(self, project: str, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        """Each step submits a sentence's first triple and fetches the next, in few requests."""


def find(sentences: Sequence[Sentence], text: str) -> Sentence:
    return sentences[int(text[:DIGITS])].first
