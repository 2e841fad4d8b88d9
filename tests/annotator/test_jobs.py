import time
from datetime import timedelta

import pytest
from celery import current_app
from django.core.files.base import ContentFile
from django.utils import timezone

from annotator.actions.base import RefusedError
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.jobs.running import run_job
from annotator.actions.jobs.workers import MOST_ATTEMPTS, report_for_work, sign_off
from annotator.actions.project_deletion import delete_project
from annotator.models import Job
from tests.cast import load
from tests.texts import LEAK, PUMP, record

pytestmark = pytest.mark.django_db(transaction=True)  # a job's heartbeat is another thread


@pytest.fixture
def sent(monkeypatch):
    ids = []
    monkeypatch.setattr(
        current_app, "send_task", lambda name, arguments, **_: ids.extend(arguments)
    )
    return ids


def silent_for_a_minute(job, **fields):
    a_minute_ago = timezone.now() - timedelta(minutes=1)
    Job.objects.filter(pk=job.pk).update(touched_at=a_minute_ago, **fields)


def test_pressing_retrain_twice_starts_each_job_once(project, manager, sent):
    assert "nothing to learn from" in manager.press("retrain").text
    load(project, record(LEAK, PUMP))
    manager.press("retrain")
    page = manager.press("retrain")
    assert sorted(project.jobs.values_list("kind", flat=True)) == ["train_bag", "train_joint"]
    assert len(sent) == 2
    assert "No worker is running" in page.text


def test_a_job_delivered_twice_runs_once(project):
    job, runs = enqueue(project, None, Job.Kind.PREDICT), []
    for _ in range(2):
        run_job(job.pk, lambda job, progress: runs.append(job.pk))
    assert (runs, Job.objects.get().state) == ([job.pk], "done")


def test_an_unexpected_error_fails_the_job_visibly(project):
    run_job(enqueue(project, None, Job.Kind.PREDICT).pk, lambda job, progress: 1 / 0)
    assert "ZeroDivisionError" in Job.objects.get(state="failed").outcome["en"]


def test_a_running_job_shows_progress_and_can_be_cancelled(project, manager):
    def work(job, progress):
        for _ in range(200):
            progress("training", 0.4)
            if "Learning 40%" in manager.open("models").text:
                manager.press("cancel_job", job.pk)
            time.sleep(0.05)

    run_job(enqueue(project, None, Job.Kind.PREDICT).pk, work)
    assert Job.objects.get().state == "cancelled"


def test_a_cancelled_job_never_starts(project, manager):
    job = enqueue(project, None, Job.Kind.PREDICT)
    manager.press("cancel_job", job.pk)
    run_job(job.pk, lambda job, progress: "ran")
    assert (Job.objects.get().state, Job.objects.get().attempts) == ("cancelled", 0)


def test_a_job_whose_message_was_lost_is_sent_again(project, monkeypatch, request):
    monkeypatch.setattr(current_app, "send_task", None)  # as with a broker that is down
    job = enqueue(project, None, Job.Kind.PREDICT)
    sent = request.getfixturevalue("sent")
    silent_for_a_minute(job)
    report_for_work("idle", "short")
    assert sent == []
    report_for_work("idle", "models")
    assert sent == [job.pk]


def test_a_job_whose_worker_went_silent_is_sent_again_up_to_a_cap(project, sent):
    job = enqueue(project, None, Job.Kind.PREDICT)
    states = []
    for attempt in range(1, MOST_ATTEMPTS + 1):
        silent_for_a_minute(job, state="running", attempts=attempt)
        report_for_work("other", "short")
        states.append(Job.objects.get().state)
    assert (states, len(sent)) == (["queued", "queued", "failed"], MOST_ATTEMPTS)


def test_an_attempt_that_was_given_up_for_dead_cannot_finish_the_job(project):
    def overtaken(job, progress):
        Job.objects.update(attempts=2)

    run_job(enqueue(project, None, Job.Kind.PREDICT).pk, overtaken)
    assert Job.objects.get().state == "running"


def test_an_orderly_stop_costs_no_attempt(project, sent):
    enqueue(project, None, Job.Kind.PREDICT)
    Job.objects.update(state="running", attempts=MOST_ATTEMPTS, worker="leaving")
    sign_off("leaving", crashed=False)
    assert Job.objects.get().state == "queued"


def test_a_job_that_is_refused_leaves_no_upload_behind(project, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    delete_project(project, project.name)
    with pytest.raises(RefusedError):
        enqueue(project, None, Job.Kind.IMPORT, upload=ContentFile(b"confidential"))
    assert list((tmp_path / "uploads").iterdir()) == []
