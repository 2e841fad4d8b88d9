"""Label Studio Community, with a key for each type and new regions selected as they are made."""

import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from playwright.sync_api import Page

from benchmarks.data import SCHEMA
from benchmarks.peers.browsing import Hands
from benchmarks.peers.hosting import Host, execute
from benchmarks.peers.sentences import Sentence
from benchmarks.peers.tool import Tool, find
from extraction.types import Mention, Triple

_KEYS = {name: str(key) for key, name in enumerate(SCHEMA.entity_types, 1)}
_LABEL = '<Label value="{}" hotkey="{}" selected="{}"/>'
_FIRST = "故障状态"  # chosen when a text comes up. It is the tail of nearly every triple
_CONFIG = f"""
<View>
  <Relations choice="single">
    {"".join(f'<Relation value="{name}"/>' for name in SCHEMA.relations)}
  </Relations>
  <Labels name="label" toName="text">
    {"".join(_LABEL.format(name, key, json.dumps(name == _FIRST)) for name, key in _KEYS.items())}
  </Labels>
  <Text name="text" value="$text"/>
</View>
"""
_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
}
_PEOPLE = ("first@example.com", "second@example.com")


class LabelStudio(Tool):
    name, version = "Label Studio", "1.23.2"
    text_selector = ".lsf-htx-richtext"
    submit_key = "Enter"

    @contextmanager
    def running(self) -> Iterator[None]:
        host = Host(
            self.installed_in / "label-studio", [f"label-studio=={self.version}"], self.home
        )
        host.set(_OFFLINE)
        host.set(
            {
                "LABEL_STUDIO_BASE_DATA_DIR": self.home,
                "LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN": "true",  # the quickest to check
                "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
                "PYTHONPATH": host.packages / "label_studio",
            }
        )
        self._password, token = secrets.token_hex(), secrets.token_hex(20)
        account = "--username", _PEOPLE[0], "--password", self._password, "--user-token", token
        host.run("label-studio", "init", "first", "--quiet", *account)
        execute(self.home / "label_studio.sqlite3", "PRAGMA journal_mode = WAL")
        self.session.headers["Authorization"] = f"Token {token}"
        with host.serving("core.wsgi") as (self.address, self.web_processes):
            self._first = self.get("/api/current-user/whoami")["id"]
            yield

    def new_project(self) -> str:
        return str(self.post("/api/projects/", title="faults", label_config=_CONFIG)["id"])

    def file_of(self, sentences: Sequence[Sentence], *, labelled: bool) -> bytes:
        return _tasks(sentences, [self._first] if labelled else [])

    def import_file(self, project: str, content: bytes) -> None:
        as_json = {"Content-Type": "application/json"}
        self.send("POST", f"/api/projects/{project}/import", data=content, headers=as_json)

    def count(self, project: str) -> int:
        return int(self.get(f"/api/projects/{project}/")["task_number"])

    def annotated_twice(self, sentences: Sequence[Sentence]) -> str:
        project = self.new_project()
        second = self.post("/api/users/", email=_PEOPLE[1], username="second")["id"]
        self.import_file(project, _tasks(sentences, [self._first, second]))
        return project

    def export(self, project: str) -> bytes:
        return self.send("GET", f"/api/projects/{project}/export?exportType=JSON").content

    def annotations_in(self, exported: bytes) -> Iterator[Sentence]:
        for task in json.loads(exported):
            for annotation in task["annotations"]:
                yield Sentence(task["data"]["text"], _triples(annotation["result"]))

    def sign_in(self, page: Page, project: str) -> str:
        page.goto("/user/login/")
        page.fill("#email", _PEOPLE[0])
        page.fill("#password", self._password)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        settings = json.dumps({"selectAfterCreate": True})
        page.evaluate("value => localStorage.setItem('labelStudio:settings', value)", settings)
        return f"/projects/{project}/data?labeling=1"

    def get_ready(self, page: Page) -> None:
        page.click("#Relations-draggable")

    def label(self, hands: Hands, sentence: Sentence) -> None:
        [(head, relation, tail)], page = sentence.triples, hands.page
        if tail.type != _FIRST:
            hands.press(_KEYS[tail.type])
        for mention in (tail, head):
            hands.drag(mention)
            name = page.get_by_text(mention.name_in(sentence.text), exact=True)
            name.and_(page.locator(".__active")).wait_for()
        if head.type != tail.type:
            hands.press(_KEYS[head.type])
        hands.press("Alt+r")
        hands.click(page.locator(".htx-highlight:not(.__active)"))
        page.hover(".lsf-relations__item")
        hands.click(page.get_by_label("Show Relation Labels"))
        hands.click(page.locator(".lsf-relation-meta button"))
        hands.click(page.get_by_role("option", name=relation))
        hands.press(f"Control+{self.submit_key}")

    def label_by_api(self, project: str, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        task = self.get(f"/api/projects/{project}/next/")
        while True:
            sentence = find(sentences, task["data"]["text"])
            self.post(f"/api/tasks/{task['id']}/annotations/", result=_result(sentence))
            task = self.get(f"/api/projects/{project}/next/")
            yield sentence


def _tasks(sentences: Sequence[Sentence], people: Sequence[int]) -> bytes:
    tasks = [
        {
            "data": {"text": sentence.text},
            "annotations": [{"completed_by": pk, "result": _result(sentence)} for pk in people],
        }
        for sentence in sentences
    ]
    return json.dumps(tasks, ensure_ascii=False).encode()


def _result(sentence: Sentence) -> list[object]:
    ids = {mention: f"m{index}" for index, mention in enumerate(sorted(sentence.labels.mentions))}
    span = {"from_name": "label", "to_name": "text", "type": "labels"}
    relation = {"type": "relation", "direction": "right"}
    spans = (
        (pk, {"start": m.start, "end": m.end, "text": m.name_in(sentence.text), "labels": [m.type]})
        for m, pk in ids.items()
    )
    return [
        *({**span, "id": pk, "value": value} for pk, value in spans),
        *(
            {**relation, "from_id": ids[head], "to_id": ids[tail], "labels": [name]}
            for head, name, tail in sorted(sentence.triples)
        ),
    ]


def _triples(result: list[Any]) -> frozenset[Triple]:
    values = {item["id"]: item["value"] for item in result if item["type"] == "labels"}
    spans = {pk: Mention(v["start"], v["end"], *v["labels"]) for pk, v in values.items()}
    return frozenset(
        Triple(spans[item["from_id"]], name, spans[item["to_id"]])
        for item in result
        for name in item.get("labels", ())
    )
