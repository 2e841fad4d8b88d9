"""A project of fault reports, and its manager on a running site."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import psutil
from django.core.management import call_command

from annotator.actions.members import add_member
from annotator.models import Job, Project, Role
from benchmarks.driving import Site
from benchmarks.stopwatch import wait_until_idle
from benchmarks.wide.clock import Clock, Visitor, megabytes_in
from extraction.formats import jsonl
from extraction.formats.record import Record
from extraction.types import Example

SLUG = "faults"


def create(folder: Path, labelled: Sequence[Example], texts: Sequence[str]) -> Project:
    """Leaves the texts in `folder`, as texts.jsonl."""
    call_command("create_project", SLUG, ontology="fault")
    files = {
        "labelled": (Record(e.text, labels=e.labels, complete=True) for e in labelled),
        "texts": map(Record, texts),
    }
    for name, records in files.items():
        (folder / f"{name}.jsonl").write_bytes(b"".join(map(jsonl.write, records)))
    call_command("import_data", SLUG, folder / "labelled.jsonl")
    call_command("import_data", SLUG, folder / "texts.jsonl", split="train")
    project = Project.objects.get(slug=SLUG)
    add_member(project, None, "manager", Role.MANAGER)
    return project


class Manager(Visitor):
    server: psutil.Process

    def run_job(self, path: str, **form: object) -> tuple[float, float]:
        """Seconds from asking until the job has ended, and its worker's peak MB meanwhile."""
        workers = {worker.pid: Path(f"/proc/{worker.pid}") for worker in self.server.children()}
        for worker in workers.values():
            (worker / "clear_refs").write_text("5")  # the peak starts again from here
        asked = time.time()
        if path.startswith("api:"):
            self.call("POST", path.removeprefix("api:"), **form)
        else:
            self.post(path, **form)
        while (job := Job.objects.latest("id")).unfinished:
            time.sleep(0.1)
        if job.state != Job.State.DONE or not job.finished_at:
            raise RuntimeError(f"{job.kind}: {job.state}: {job.message}")
        worker = workers[int(job.worker.split(":")[1])]
        return job.finished_at.timestamp() - asked, megabytes_in(worker / "status")


@contextmanager
def signed_in(site: Site) -> Iterator[Manager]:
    with site.serving() as server:
        wait_until_idle(server)
        manager = Manager(Clock(), server.address, SLUG, "manager")
        manager.server = psutil.Process(server.pid)
        yield manager
