"""Several workers: sharing a job, and what becomes of it when one of them fails."""

import errno
import inspect
import threading
from datetime import timedelta
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from celery import current_app
from django.db import OperationalError, connection
from django.utils import timezone

from annotator.actions import distant
from annotator.actions.jobs import sharing
from annotator.actions.jobs.failures import reconnect
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.jobs.running import run_job
from annotator.actions.jobs.workers import report_for_work, sign_off, worker_name
from annotator.actions.training.devices import describe, turn_to_train
from annotator.models import Chunk, Job, Worker
from annotator.queries.distant import distant_set, latest_run
from annotator.site.management.commands.worker import SUBJECTS
from annotator.site.presence import sign_off_the_dead
from annotator.tasks.distant import label_distantly
from extraction.distant.memory import Memory
from tests.cast import load, make_project
from tests.texts import LEAK, PUMP, record, reports

pytestmark = pytest.mark.django_db(transaction=True)

A_MINUTE = timedelta(minutes=1)


@pytest.fixture
def job(project):
    return enqueue(project, None, Job.Kind.PREDICT)


def outcome(job, work):
    run_job(job.pk, work)
    job.refresh_from_db()
    return job.state, job.outcome.get("en")


def shared_with(helper, job, monkeypatch):
    """Upper-cases three letters. `helper` runs as another worker, once the chunks are there."""
    report_for_work("helper", "models")
    done_here = []

    def ring(*arguments, **options):
        with monkeypatch.context() as as_helper:
            as_helper.setattr(sharing, "worker_name", lambda: "helper")
            helper()
        monkeypatch.setattr(current_app, "send_task", lambda *_, **__: None)

    def work(job, progress):
        monkeypatch.setattr(current_app, "send_task", ring)
        questions = [b"a", b"b", b"c"]
        return sharing.share(job, "t", questions, lambda q: done_here.append(q) or q.upper(), int)

    assert outcome(job, work) == ("done", "[b'A', b'B', b'C']")
    assert not Chunk.objects.exists()
    return done_here


def test_a_helper_s_chunks_are_not_done_twice(job, monkeypatch):
    def helper():
        sharing.help_with(job.pk, "t", lambda job: bytes.upper)

    assert shared_with(helper, job, monkeypatch) == []


def test_the_chunk_at_which_a_helper_fails_goes_back(job, monkeypatch):
    def helper():
        sharing.help_with(job.pk, "t", lambda job: {b"a": b"A"}.__getitem__)

    assert shared_with(helper, job, monkeypatch) == [b"b", b"c"]


def test_the_chunk_of_a_helper_that_goes_silent_is_done_again(job, monkeypatch):
    def helper():
        Chunk.objects.filter(pk=Chunk.objects.earliest("id").pk).update(worker="helper")
        Worker.objects.update(seen_at=timezone.now() - A_MINUTE)

    assert shared_with(helper, job, monkeypatch) == [b"a", b"b", b"c"]


def test_distant_labelling_in_chunks_finds_the_same(project, monkeypatch):
    load(project, record(LEAK, PUMP), *reports()[:9], *(r["text"] + "！" for r in reports()[:9]))
    whole = distant_set(project).memory.matches
    monkeypatch.setattr(distant, "PASSAGES_A_CHUNK", 4)
    sent = []
    monkeypatch.setattr(current_app, "send_task", lambda name, *_, **__: sent.append(name))
    report_for_work("helper", "short")
    label_distantly(enqueue(project, None, Job.Kind.DISTANT).pk)
    assert "tripleloom.match" in sent
    with latest_run(project).memory.open() as file:
        in_chunks = Memory.load(file).matches
    assert whole.pairs.size
    assert in_chunks.entities == whole.entities
    assert all(map(np.array_equal, in_chunks[1:], whole[1:]))


def raising(error):
    def work(job, progress):
        raise error

    return work


@pytest.mark.parametrize(
    ("work", "words"),
    [
        (lambda job, progress: torch.empty(2**46), "ran out of memory"),
        (lambda job, progress: bytearray(2**48), "ran out of memory"),
        (raising(torch.OutOfMemoryError("CUDA out of memory.")), "ran out of memory"),
        (raising(OSError(errno.ENOSPC, "")), "disk is full"),
    ],
)
def test_a_lack_of_memory_or_disk_fails_the_job_in_plain_words(job, work, words):
    state, message = outcome(job, work)
    assert (state, job.attempts) == ("failed", 1)
    assert words in message


def test_a_job_that_lost_its_database_is_tried_again_up_to_a_cap(job):
    lost = raising(OperationalError("server closed the connection"))
    assert [outcome(job, lost)[0] for _ in range(3)] == ["queued", "queued", "failed"]


def test_nobody_is_given_up_for_dead_just_after_an_outage(job):
    report_for_work("other", "short")
    Job.objects.update(state="running", touched_at=timezone.now() - A_MINUTE)
    Worker.objects.update(seen_at=timezone.now() - A_MINUTE)
    report_for_work("other", "short")
    assert Job.objects.get().state == "running"
    report_for_work("other", "short")
    assert Job.objects.get().state == "queued"


def test_a_dead_worker_that_shared_the_home_is_noticed_at_once(job, settings, tmp_path):
    settings.HOME = tmp_path
    (tmp_path / "workers").mkdir()
    (tmp_path / "workers" / "host%3A7").touch()
    Job.objects.update(state="running", worker="host:7", attempts=1)
    sign_off_the_dead(crashed=True)
    assert Job.objects.get().state == "queued"


def test_a_training_is_left_to_the_worker_with_a_gpu(project):
    training = enqueue(project, None, Job.Kind.TRAIN_JOINT)
    report_for_work("strong", "models", "A GPU")
    assert outcome(training, lambda job, progress: "") == ("queued", None)
    sign_off("strong", crashed=False)
    assert outcome(training, lambda job, progress: "") == ("done", "")


def test_one_training_at_a_time_has_a_gpu(db, monkeypatch):
    gpu = SimpleNamespace(name="A GPU", total_memory=24 * 2**30, uuid="1")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda index: gpu)
    events, waiting = [], threading.Event()

    def second():
        with turn_to_train(lambda stage, done: waiting.set()):
            events.append("second begins")
        connection.close()

    with turn_to_train(lambda stage, done: events.append("first waits")):
        (other := threading.Thread(target=second)).start()
        assert waiting.wait(10)
        events.append("first ends")
    other.join()
    assert (events, describe()) == (["first ends", "second begins"], "A GPU, 24 GB")


def test_the_jobs_page_shows_workers_but_not_other_projects_jobs(job, manager, project):
    report_for_work(worker_name(), "models", "A GPU")
    report_for_work("gone:1", "short")
    Worker.objects.filter(name="gone:1").update(seen_at=timezone.now() - A_MINUTE)
    elsewhere = enqueue(make_project("other"), None, Job.Kind.TRAIN_BAG)
    Job.objects.filter(pk=elsewhere.pk).update(state="running", worker=worker_name())
    page = manager.open("jobs").text
    for words in ("A GPU", " s ago", "Not answering", "another project", "no worker is running"):
        assert words in page
    assert "Find more proposals" in page
    assert "Train the bag model" not in page


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no server to lose")
def test_a_long_step_outlives_its_connection(project):
    connection.connection.close()
    reconnect()
    assert project.jobs.count() == 0


def test_each_kind_of_job_has_a_task_that_the_worker_of_its_queue_loads():
    for kind in Job.Kind:
        modules = [import_module(f"annotator.tasks.{s}") for s in SUBJECTS[Job.queue_for(kind)]]
        assert inspect.getmodule(current_app.tasks[f"tripleloom.{kind}"].run) in modules
