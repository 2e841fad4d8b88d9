"""doccano, with Redis as its broker, because its default one is polled only once a second."""

import io
import json
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from zipfile import ZipFile

from playwright.sync_api import Page

from benchmarks.data import SCHEMA
from benchmarks.peers.browsing import Hands
from benchmarks.peers.hosting import Host, execute
from benchmarks.peers.sentences import Sentence
from benchmarks.peers.tool import Tool, find
from benchmarks.services import Redis, wait_until
from extraction.formats import doccano
from extraction.formats.record import Record
from extraction.types import Mention, Triple

_TYPES = {"span-types": SCHEMA.entity_types, "relation-types": SCHEMA.relations}
_ON_SCREEN = ".vue-recycle-scroller__item-view:not([style*='-9999'])"  # it parks earlier lines
# Its import cannot add labels to a text that is there, and its API takes a request for each.
_SECOND_ANNOTATION = """
    CREATE TEMP TABLE own AS SELECT id FROM examples_example WHERE project_id = {project};
    CREATE TEMP TABLE spans AS SELECT * FROM labels_span WHERE example_id IN own;
    CREATE TEMP TABLE relations AS SELECT * FROM labels_relation WHERE example_id IN own;
    UPDATE spans SET id = id + 1e7, user_id = {user}, uuid = hex(randomblob(16));
    UPDATE relations SET id = id + 1e7, user_id = {user}, uuid = hex(randomblob(16)),
        from_id_id = from_id_id + 1e7, to_id_id = to_id_id + 1e7;
    INSERT INTO labels_span SELECT * FROM spans;
    INSERT INTO labels_relation SELECT * FROM relations;
"""


class Doccano(Tool):
    name, version = "doccano", "1.8.4"
    text_selector = f"{_ON_SCREEN} text[id]"
    submit_key = "ArrowRight"

    @contextmanager
    def running(self) -> Iterator[None]:
        requirements = [f"doccano=={self.version}", "marshmallow<4", "numpy<2", "redis"]
        host = Host(self.installed_in / "doccano", requirements, self.home)
        self._password, self._database = secrets.token_hex(), self.home / "db.sqlite3"
        self._types: dict[tuple[str, str, str], int] = {}
        with Redis() as broker:
            host.set(
                {
                    "DOCCANO_HOME": self.home,
                    "DATABASE_URL": f"sqlite:///{self._database}",
                    "MEDIA_ROOT": self.home / "media",
                    "CELERY_BROKER_URL": broker.url,
                    "SECRET_KEY": secrets.token_hex(),
                    "STANDALONE": True,
                    "DJANGO_SETTINGS_MODULE": "config.settings.production",
                    "PYTHONPATH": host.packages / "backend",
                }
            )
            host.run("doccano", "init")
            for name in ("first", "second"):
                host.run("doccano", "createuser", "--username", name, "--password", self._password)
            execute(self._database, "PRAGMA journal_mode = WAL")
            with (
                host.started("doccano", "task", "--concurrency", "1"),
                host.serving("config.wsgi") as (self.address, self.web_processes),
            ):
                wait_until(lambda: " ready." in (self.home / "log").read_text(), "doccano's worker")
                key = self.post("/v1/auth/login/", username="first", password=self._password)["key"]
                self.session.cookies.clear()
                self.session.headers["Authorization"] = f"Token {key}"
                yield

    def new_project(self) -> str:
        kind = {"project_type": "SequenceLabeling", "resourcetype": "SequenceLabelingProject"}
        settings = {"use_relation": True, "allow_overlapping": True, "grapheme_mode": False}
        made = self.post("/v1/projects", name="faults", description="faults", **kind, **settings)
        project = str(made["id"])
        for kinds, names in _TYPES.items():
            for name in names:
                label = self.post(f"/v1/projects/{project}/{kinds}", text=name)
                self._types[project, kinds, name] = label["id"]
        return project

    def file_of(self, sentences: Sequence[Sentence], *, labelled: bool) -> bytes:
        records = (Record(s.text, labels=s.labels if labelled else None) for s in sentences)
        return b"".join(map(doccano.write, records))

    def import_file(self, project: str, content: bytes) -> None:
        upload = self.send("POST", "/v1/fp/process/", files={"filepond": ("in.jsonl", content)})
        task = self.post(
            f"/v1/projects/{project}/upload",
            format="JSONL",
            task="RelationExtraction",
            uploadIds=[upload.text],
            encoding="utf_8",  # or it guesses, slowly
        )
        self._wait_for(task)

    def count(self, project: str) -> int:
        return int(self.get(f"/v1/projects/{project}/examples", limit=1)["count"])

    def annotated_twice(self, sentences: Sequence[Sentence]) -> str:
        project = self.new_project()
        self.import_file(project, self.file_of(sentences, labelled=True))
        [second] = (user["id"] for user in self.get("/v1/users", q="second"))
        [role] = (role["id"] for role in self.get("/v1/roles") if role["name"] == "annotator")
        self.post(f"/v1/projects/{project}/members", user=second, role=role)
        execute(self._database, _SECOND_ANNOTATION.format(project=int(project), user=int(second)))
        return project

    def export(self, project: str) -> bytes:
        path = f"/v1/projects/{project}/download"
        task = self.post(path, format="JSONL", exportApproved=False)
        self._wait_for(task)
        return self.send("GET", path, params={"taskId": task["task_id"]}).content

    def annotations_in(self, exported: bytes) -> Iterator[Sentence]:
        archive = ZipFile(io.BytesIO(exported))
        lines = (line for name in archive.namelist() for line in archive.read(name).splitlines())
        for line in map(json.loads, lines):
            spans = {
                span["id"]: Mention(span["start_offset"], span["end_offset"], span["label"])
                for span in line["entities"]
            }
            triples = (
                Triple(spans[r["from_id"]], r["type"], spans[r["to_id"]]) for r in line["relations"]
            )
            if spans:
                yield Sentence(line["text"], frozenset(triples))

    def sign_in(self, page: Page, project: str) -> str:
        page.goto("/auth")
        page.fill("[name=username]", "first")
        page.fill("[name=password]", self._password)
        page.keyboard.press("Enter")
        page.wait_for_url("**/projects")
        return f"/projects/{project}/sequence-labeling?page=1"

    def get_ready(self, page: Page) -> None:
        """Spans can be made in relation mode too, which saves switching there and back."""
        page.click(".v-input--switch .v-input--selection-controls__ripple")

    def label(self, hands: Hands, sentence: Sentence) -> None:
        """It stores each step at once. Marking the text as done would take one more key."""
        [(head, relation, tail)], page = sentence.triples, hands.page
        menu, marks = (
            page.locator(".menuable__content__active"),
            page.locator(f"{_ON_SCREEN} circle + text"),
        )
        for index, mention in enumerate((head, tail)):
            hands.drag(mention)
            hands.click(menu.get_by_text(mention.type))
            marks.nth(index).wait_for()
        for mention in (head, tail):
            hands.click(marks.nth(sorted((head, tail)).index(mention)))
        hands.click(menu.get_by_text(relation))
        page.locator(f"{_ON_SCREEN} rect + text").wait_for()
        hands.press(self.submit_key)

    def label_by_api(self, project: str, sentences: Sequence[Sentence]) -> Iterator[Sentence]:
        """It has no queue. People page through the list, and we start past those already done."""
        examples = f"/v1/projects/{project}/examples"
        offsets = count(self.count(project) // 20)
        [example] = self.get(examples, limit=1, offset=next(offsets))["results"]
        while True:
            sentence, own = find(sentences, example["text"]), f"{examples}/{example['id']}"
            [(head, relation, tail)] = sentence.triples
            first, last = (
                self.post(
                    f"{own}/spans",
                    start_offset=start,
                    end_offset=end,
                    label=self._types[project, "span-types", name],
                )["id"]
                for start, end, name in (head, tail)
            )
            kind = self._types[project, "relation-types", relation]
            self.post(f"{own}/relations", from_id=first, to_id=last, type=kind)
            [example] = self.get(examples, limit=1, offset=next(offsets))["results"]
            yield sentence

    def _wait_for(self, task: dict[str, str]) -> None:
        self.poll(f"/v1/tasks/status/{task['task_id']}", lambda status: status["ready"])
