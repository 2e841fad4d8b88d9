"""A project with a trained model, and the manager who starts its jobs from the pages."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.services import wait_until
from benchmarks.team import corpus
from benchmarks.team.deployments import Deployment
from benchmarks.team.people import PROJECT, Annotator, Browser, Person, Reviewer
from tests.tiny_encoder import build_tiny_encoder

_LABELLED = 60
_JOB_SECONDS = 240
# Fifty passwords would take longer to check than the rest takes to prepare.
_SIGN_IN = """
import json
from django.test import Client
from annotator.actions.members import add_member
from annotator.models import Project, Role

def session(name, role):
    client = Client()
    client.force_login(add_member(Project.objects.get(), None, name, role).user)
    return client.session.session_key

print(json.dumps({r.name: [session(f"{r.name.lower()}{n}", r) for n in range(40)] for r in Role}))
"""


def make_backup(deployment: Deployment, folder: Path, passages: int) -> Path:
    """Of a project whose joint extractor has read every passage. Both set-ups start from it."""
    site = deployment.site
    encoder = build_tiny_encoder(folder / "encoder", map(corpus.text, range(200)))
    (folder / "labelled.jsonl").write_bytes(corpus.json_lines(range(_LABELLED), labelled=True))
    (folder / "texts.jsonl").write_bytes(corpus.json_lines(range(_LABELLED, _LABELLED + passages)))
    site.run("create_project", "faults", "--ontology", "fault")
    site.run("import_data", "faults", folder / "labelled.jsonl")
    site.run("train", "faults", "--model", "joint", "--encoder", encoder)
    site.run("import_data", "faults", folder / "texts.jsonl")
    site.run("predict", "faults", "--all")
    (folder / "sessions.json").write_text(site.run("shell", "--no-imports", "-c", _SIGN_IN))
    site.run("backup", folder / "site.zip")
    return folder / "site.zip"


class Team:
    def __init__(self, deployment: Deployment, prepared: Path) -> None:
        self.deployment = deployment
        self._sessions = json.loads((prepared / "sessions.json").read_text())
        self._unused_number = 1_000_000

    @property
    def manager(self) -> Browser:
        return Browser(self.deployment.port, self._sessions["MANAGER"][0])

    @contextmanager
    def working(self, annotators: int, reviewers: int, pause: float) -> Iterator[list[Person]]:
        roles = [(Annotator, session) for session in self._sessions["ANNOTATOR"][:annotators]]
        others = [(Reviewer, session) for session in self._sessions["REVIEWER"][:reviewers]]
        count = annotators + reviewers
        people = [
            kind(self.deployment.port, session, pause, delay=2 + pause * number / count)
            for number, (kind, session) in enumerate([*roles, *others])
        ]
        for person in people:
            person.start()
        try:
            yield people
        finally:
            for person in people:
                person.stopping.set()
            for person in people:
                person.join()

    def upload(self, passages: int, *, again: bool = False) -> str:
        """Of new texts, or of the last ones again. Returns the address of its preview."""
        self._unused_number -= passages * again
        numbers = range(self._unused_number, self._unused_number + passages)
        self._unused_number = numbers.stop
        edge = secrets.token_hex()
        part = f'Content-Disposition: form-data; name="files"; filename="{numbers.start}.jsonl"'
        body = f"--{edge}\r\n{part}\r\n\r\n{corpus.json_lines(numbers).decode()}\r\n--{edge}--\r\n"
        kind = f"multipart/form-data; boundary={edge}"
        reply = self.manager.request("POST", f"{PROJECT}imports/", body.encode(), Content_Type=kind)
        assert reply.status == 302, reply.status
        return reply.address.removeprefix(PROJECT)

    def press(self, path: str) -> int:
        """Returns the latest job."""
        status = self.manager.post(PROJECT + path, {}).status
        assert status == 302, (path, status)
        return int(self.deployment.value("SELECT max(id) FROM annotator_job"))

    def start_import(self, passages: int) -> int:
        return self.press(self.upload(passages))

    def start_prediction(self) -> int:
        return self.press("models/predict/")

    def start_training(self) -> int:
        """Of the joint extractor. The button also starts the bag model, just before it."""
        job = self.press("models/retrain/")
        self.press(f"jobs/{job - 1}/cancel/")
        return job

    def job(self, job: int, column: str) -> object:
        return self.deployment.value(f"SELECT {column} FROM annotator_job WHERE id = {job}")

    def wait_for(self, job: int, condition: str) -> None:
        ended = "state NOT IN ('queued', 'running')"
        query = f"({condition}) OR {ended}"
        wait_until(lambda: self.job(job, query), f"job {job}: {condition}", _JOB_SECONDS)

    def ending(self, job: int) -> str:
        self.wait_for(job, "false")
        return str(self.job(job, "state"))

    def count(self, rows: str) -> int:
        return int(self.deployment.value(f"SELECT count(*) FROM annotator_{rows}"))
