import threading
import time

import pytest
from django.contrib.auth.models import User
from django.db import connection, transaction

from annotator.actions import turns
from annotator.actions.base import log, writing
from annotator.models.sql import rows

pytestmark = pytest.mark.django_db(transaction=True)


def test_people_write_before_a_job_that_has_waited_longer(project, monkeypatch):
    monkeypatch.setattr(turns, "_LONGEST_WAIT", 30)
    monkeypatch.setattr(turns, "_waited_at", [float("-inf")])

    def write(name):
        with writing(project):
            log(project, None, name)
        connection.close()

    job = threading.Thread(target=write, args=["job"])
    person = threading.Thread(target=turns.for_a_person()(write), args=["person"])
    assert turns.batch_size(400) == 400
    with turns.for_a_person(), writing(project):
        job.start()
        while job.is_alive() and turns.batch_size(400) == 400:
            time.sleep(0.01)
        person.start()
        while not has_joined_the_queue():
            time.sleep(0.01)
    job.join()
    person.join()
    assert [change.action for change in project.changes.order_by("id")][-2:] == ["person", "job"]


def has_joined_the_queue():
    if connection.vendor == "sqlite":
        return bool(turns._queue)
    return rows("SELECT count(*) FROM pg_locks WHERE NOT granted", None)[0][0]


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite waits inside its commit")
def test_a_person_s_write_is_on_the_disk_when_it_returns(project):
    for _ in range(5):
        with turns.for_a_person(), writing(project):
            log(project, None, "saved")
            [(written,)] = rows("SELECT pg_current_wal_insert_lsn()::text", None)
        assert rows("SELECT pg_current_wal_flush_lsn() > %s::pg_lsn", [written]) == [(True,)]


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has a queue of its own")
def test_a_job_that_never_rests_lets_other_writers_in(project):
    def sign_in():
        User.objects.create(username="late")
        connection.close()

    other, turns_taken = threading.Thread(target=sign_in), 0
    while turns_taken < 20 and not User.objects.exists():
        with transaction.atomic():
            if not turns_taken:
                other.start()
            time.sleep(0.15)
        turns_taken += 1
    other.join()
    assert turns_taken <= 3
