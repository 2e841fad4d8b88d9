from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone

from annotator.actions import project_deletion
from annotator.actions.base import RefusedError, log
from annotator.actions.jobs.workers import report_for_work
from annotator.models import Entity, Job, Project
from annotator.queries.projects import free_slug
from annotator.tasks.projects import purge_project
from tests.annotator.busy_site import busy_project, everything
from tests.cast import load
from tests.texts import LEAK, PUMP


def without_accounts(site):
    return {name: rows for name, rows in site.items() if not name.startswith(("auth", "django"))}


@pytest.mark.django_db(transaction=True)
def test_deleting_takes_the_name_and_all_of_that_project_alone(monkeypatch):
    busy_project("kept")
    before = everything()
    manager = busy_project("doomed")
    one, other = manager.project.entities.order_by("id")[:2]
    Entity.objects.filter(pk=other.pk).update(merged_into=one, root=one)
    its_files = everything()["files"].keys() - before["files"].keys()
    assert "Nothing was deleted" in manager.press("delete_project", name="kept").text
    assert Project.objects.count() == 2
    assert "was deleted" in manager.press("delete_project", name="doomed").text
    assert manager.open("dashboard").status_code == 404
    assert free_slug("doomed") == "doomed"
    with pytest.raises(RefusedError, match="has been deleted"):
        load(manager.project, "阀门也漏水。")

    # A backup may be made between any two of its transactions.
    monkeypatch.setattr(project_deletion, "chunks", lambda ids: ([one] for one in ids))
    job = Job.objects.get(kind=Job.Kind.PURGE)
    project_deletion.purge(job, lambda stage, done: connection.check_constraints())
    assert without_accounts(everything()) == without_accounts(before)
    assert [default_storage.exists(name) for name in its_files] == [False, False]


@pytest.mark.django_db(transaction=True)
def test_a_deleted_project_whose_removal_failed_is_tried_again_later(project):
    project_deletion.delete_project(project, project.name)
    Job.objects.update(state="failed", finished_at=timezone.now() - timedelta(hours=2))
    report_for_work("idle", "short")
    purge_project(Job.objects.get().pk)
    assert not Project._base_manager.exists()


def logged(manager, **filters):
    return [row["label"] for row in manager.open("changes", **filters).context["rows"]]


def test_the_log_is_filtered_by_person_action_day_and_passage(project, manager, first):
    load(project, LEAK)
    passage = first.label(PUMP).passage
    log(project, manager.user, "polish_teapot", how="<b>well</b>")
    project.changes.filter(action="create_project").update(created_at="2020-02-02T12:00Z")
    assert logged(manager, person=first.user.pk) == ["Submitted labels"]
    assert logged(manager, passage=passage.pk) == ["Submitted labels"]
    assert logged(manager, since="2020-02-01", until="2020-02-03") == ["Created the project"]
    assert logged(manager, action="polish_teapot") == ["Polish teapot"]
    assert "&lt;b&gt;well" in manager.open("changes").text
    for bad in (
        {"since": "soon"},
        {"passage": "9" * 30},
        {"person": "\0"},
        {"until": "9999-12-31", "action": "x"},
    ):
        assert logged(manager, **bad) == []
    assert len(logged(manager, since="0001-01-01", until="9999-12-31")) > 3


def test_the_log_shows_labels_only_once_the_passage_is_settled(project, manager, first, second):
    load(project, LEAK)
    first.label(PUMP)
    assert "漏水" not in manager.open("changes").text
    second.label(PUMP)
    assert manager.open("changes").text.count("→ 漏水") == 2


def test_the_setting_for_informative_labelling_reorders_the_queue(project, manager):
    load(project, LEAK)
    project.passages.update(doubt=1)
    form = {"name": "faults", "annotators": 2}
    manager.press("settings", **form)
    manager.press("settings", **form, informative_labelling="on")
    assert project.passages.get().priority < 0
    manager.press("settings", **form)
    assert project.passages.get().priority == 0


def test_the_log_words_a_verdict_as_its_triple(db):
    manager = busy_project("faults")
    manager.project.passages.update(state="settled", answer={"mentions": [], "triples": []})
    [row] = manager.open("changes", action="accept").context["rows"]
    [(_, triple)] = row["details"]
    assert triple.split(" → ")[::2] == ["阀门", "卡滞"]
