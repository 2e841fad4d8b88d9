import sqlite3
import threading
import zipfile
from contextlib import closing

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from annotator.actions.backups.restoring import restore
from annotator.actions.backups.saving import back_up
from annotator.actions.base import RefusedError
from annotator.actions.jobs.workers import report_for_work
from annotator.models import ModelVersion, Project
from tests.annotator.busy_site import busy_project, everything
from tests.cast import load, make_project, version

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def path(tmp_path, settings):
    settings.MEDIA_ROOT, settings.HOME = tmp_path / "files", tmp_path
    return tmp_path / "site.zip"


def elsewhere(work):
    """As another process would, on a connection of its own."""
    thread = threading.Thread(target=lambda: (work(), connection.close()))
    thread.start()
    thread.join()


def test_a_restored_site_equals_the_original_table_by_table(path, settings):
    busy_project("faults")
    original = everything()
    call_command("backup", path)
    assert path.stat().st_mode & 0o077 == 0
    call_command("flush", interactive=False)
    settings.MEDIA_ROOT = path.parent / "another machine"
    call_command("restore", path)
    assert everything() == original
    assert len(original["files"]) == 2
    assert make_project("next").pk > Project.objects.get(slug="faults").pk


def test_a_backup_is_of_one_moment_and_holds_nobody_up(path):
    project = busy_project("faults").project
    before, meanwhile = everything(), iter(range(3))

    def progress(stage, done):
        if (number := next(meanwhile, None)) is not None:
            elsewhere(lambda: load(project, f"第{number}台水泵漏水。"))

    back_up(path, progress)
    assert project.passages.filter(text__contains="台水泵").count() == 3
    restore(path)
    assert everything() == before


def test_a_file_that_goes_during_the_backup_is_not_left_named(path, project):
    doomed = version(project, "bag")
    doomed.archive.save("old.zip", ContentFile(b"weights"))
    delete = iter([lambda: (doomed.archive.delete(save=False), doomed.delete())])
    manifest = back_up(path, lambda *_: elsewhere(next(delete, lambda: None)))
    assert (manifest.lost_files, manifest.rows["annotator_modelversion"]) == ([], 0)


def test_a_lost_file_is_named_and_the_last_whole_backup_stays(path, project):
    version(project, "bag").archive.save("lost.zip", ContentFile(b"weights"))
    call_command("backup", path)
    whole = path.read_bytes()
    default_storage.delete("models/lost.zip")
    with pytest.raises(CommandError, match=r"models/lost\.zip"):
        call_command("backup", path)
    assert path.read_bytes() == whole
    call_command("flush", interactive=False)
    with pytest.raises(CommandError, match=r"models/lost\.zip"):
        call_command("restore", path.with_name("site.incomplete.zip"))
    assert Project.objects.count() == 1


def test_a_site_that_is_running_is_not_replaced(path, project):
    back_up(path)
    report_for_work("worker", "short")
    with closing(connection.copy()) as its_connection:
        its_connection.ensure_connection()
        with pytest.raises(CommandError, match="is running"):
            call_command("restore", path, "--replace")


def test_replacing_a_site_must_be_asked_for_and_keeps_what_it_held(path, project):
    version(project, "bag").archive.save("model.zip", ContentFile(b"old"))
    call_command("backup", path)
    default_storage.delete("models/model.zip")
    default_storage.save("models/model.zip", ContentFile(b"new"))
    make_project("later")
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", path)
    later = everything()
    call_command("restore", path, "--replace")
    assert Project.objects.count() == 1
    with ModelVersion.objects.get().archive.open() as archive:
        assert archive.read() == b"old"
    restore(*(path.parent / "backups").iterdir())
    assert everything() == later


def test_a_damaged_backup_changes_nothing(path, project):
    load(project, "水泵漏水。")
    back_up(path)
    with zipfile.ZipFile(path) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    before = everything()
    for entry, change, complaint in [
        ("tables/annotator_passage.jsonl", lambda rows: b"", "rows are missing"),
        ("tables/annotator_passage.jsonl", lambda rows: rows[:-9], "damaged"),
        ("tables/annotator_document.jsonl", lambda rows: b"[9" + rows[1:], "damaged"),
        ("manifest.json", lambda text: text.replace(b"0001_", b"0002_"), "another version"),
    ]:
        with zipfile.ZipFile(path, "w") as archive:
            for name, content in (entries | {entry: change(entries[entry])}).items():
                archive.writestr(name, content)
        with pytest.raises(RefusedError, match=complaint):
            restore(path)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(RefusedError, match="damaged"):
        restore(path)
    assert everything() == before


def test_an_empty_site_or_another_file_as_the_target_is_a_mistake(path):
    with pytest.raises(CommandError, match="is empty"):
        call_command("backup", path)
    make_project("faults")
    with zipfile.ZipFile(path, "w") as document:
        document.writestr("word/document.xml", "")
    with pytest.raises(CommandError, match="is no backup"):
        call_command("backup", path)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="only SQLite is copied")
def test_the_database_is_copied_before_a_migration(path, project):
    call_command("setup")
    assert not (path.parent / "backups").exists()
    call_command("migrate", "sessions", "zero", verbosity=0)
    call_command("setup")
    with closing(sqlite3.connect(*(path.parent / "backups").iterdir())) as copy:
        assert copy.execute("SELECT slug FROM annotator_project").fetchall() == [("faults",)]
        assert ("django_session",) not in copy.execute("SELECT name FROM sqlite_master").fetchall()
    assert "django_session" in connection.introspection.table_names()


def test_an_older_version_keeps_off_a_newer_database(path):
    recorder = MigrationRecorder(connection)
    recorder.record_applied("annotator", "9999_later")
    try:
        with pytest.raises(CommandError, match="newer version"):
            call_command("setup")
    finally:
        recorder.record_unapplied("annotator", "9999_later")
