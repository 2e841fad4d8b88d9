"""Tripleloom as `serve` runs it, with no setting changed."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import psutil
from playwright.sync_api import Page

from benchmarks.data import SCHEMA
from benchmarks.driving import Site, choose_password
from benchmarks.peers.browsing import Hands
from benchmarks.peers.sentences import Sentence
from benchmarks.peers.tool import Tool, find
from benchmarks.stopwatch import wait_until_idle
from extraction.formats import jsonl
from extraction.formats.record import Record
from extraction.types import Mention, Triple


class Tripleloom(Tool):
    name, version = "Tripleloom", ""
    text_selector = "span-editor:not(.waiting) .lines [data-at]"
    submit_key = "Enter"
    saved_selector = "span-editor:not(.waiting) [role=status] a"

    @contextmanager
    def running(self) -> Iterator[None]:
        self._site = Site(self.home)
        self._site.run("setup")
        self.session.headers["Authorization"] = f"Bearer {self._site.administrators_token()}"
        with self._site.serving() as server:
            self.address, self.web_processes = server.address, [psutil.Process(server.pid)]
            wait_until_idle(server)
            yield

    def new_project(self, annotators: int = 1) -> str:
        """With one annotator, each save also settles its passage and adds to the graph."""
        name = f"p{secrets.token_hex(4)}"
        made = self.post("/api/projects/", name=name, preset="fault", annotators=annotators)
        return str(made["slug"])

    def file_of(self, sentences: Sequence[Sentence], *, labelled: bool) -> bytes:
        return _lines(sentences, "") if labelled else _written(Record(s.text) for s in sentences)

    def import_file(self, project: str, content: bytes) -> None:
        path = f"/api/projects/{project}"
        job = self.send("POST", f"{path}/imports/", files={"files": ("in.jsonl", content)}).json()
        self.poll(f"{path}/jobs/{job['id']}/", lambda job: job["finished_at"])

    def count(self, project: str) -> int:
        return int(self.get(f"/api/projects/{project}/status/")["passages"])

    def annotated_twice(self, sentences: Sequence[Sentence]) -> str:
        project = self.new_project(annotators=2)
        for person in ("first", "second"):
            self.import_file(project, _lines(sentences, person))
        return project

    def export(self, project: str) -> bytes:
        return self.send("GET", f"/api/projects/{project}/exports/jsonl/").content

    def annotations_in(self, exported: bytes) -> Iterator[Sentence]:
        lines = (line for line in map(json.loads, exported.splitlines()) if "spo_list" in line)
        for text, group in groupby(lines, key=lambda line: line["text"]):
            found = list(group)
            for line in [own for own in found if "annotator" in own] or found:
                triples = (
                    Triple(_mention(spo["h"]), spo["relation"], _mention(spo["t"]))
                    for spo in line["spo_list"]
                )
                yield Sentence(text, frozenset(triples))

    def sign_in(self, page: Page, project: str) -> str:
        choose_password(page, self._site.add_member(project, "person", "annotator"))
        return f"/p/{project}/label/"

    def label(self, hands: Hands, sentence: Sentence) -> None:
        [triple] = sentence.triples
        hands.drag(triple.head)
        hands.drag(triple.tail)
        hands.press(str(1 + SCHEMA.relations.index(triple.relation)))
        hands.press(self.submit_key)

    def label_by_api(self, project: str, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        annotations = f"/api/projects/{project}/annotations"
        claim = self.post(f"{annotations}/claim/")
        while True:
            sentence = find(sentences, claim["passage"]["text"])
            labels = {"spo_list": json.loads(_lines([sentence], ""))["spo_list"]}
            submission = {"labels": labels, "revision": claim["revision"]}
            self.send("PUT", f"{annotations}/{claim['id']}/", json=submission)
            claim = self.post(f"{annotations}/claim/")
            yield sentence


def _lines(sentences: Sequence[Sentence], person: str) -> bytes:
    return _written(
        Record(s.text, labels=s.labels, complete=True, annotator=person) for s in sentences
    )


def _written(records: Iterator[Record]) -> bytes:
    return b"".join(map(jsonl.write, records))


def _mention(span: Any) -> Mention:
    return Mention(span["pos"][0], span["pos"][1], span["type"])
