from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from annotator.models import Annotation, Role
from annotator.tasks.projects import reseat_project
from tests.cast import Person, facts, load
from tests.texts import BEARING, LEAK, PUMP


def abandon(annotation):
    long_ago = timezone.now() - timedelta(hours=2)
    Annotation.objects.filter(pk=annotation.pk).update(claimed_at=long_ago)


def test_a_passage_goes_to_exactly_two_different_people(project, first, second, third):
    load(project, LEAK)
    first.label(PUMP)
    assert first.claim() is None
    assert second.claim() is not None
    assert third.claim() is None


def test_asking_again_gives_the_same_claim(project, first):
    load(project, "甲。", "乙。")
    assert first.claim() == first.claim()


def test_begun_passages_go_out_first(project, first, second, third):
    load(project, "甲。", "乙。", "丙。")
    first.send("skip", first.claim().pk, comment="不懂")
    begun = first.label().passage
    assert second.claim().passage == begun


def test_a_manager_puts_a_document_first(project, manager, first):
    load(project, "甲。", name="a.jsonl")
    load(project, "乙。", name="b.jsonl")
    manager.press("document", project.documents.get(name="b.jsonl").pk, first="on")
    assert first.claim().passage.text == "乙。"


def test_a_document_given_to_chosen_people_goes_to_them_alone(
    project, manager, first, second, third
):
    load(project, "甲。", name="a.jsonl")
    load(project, "乙。", name="b.jsonl")
    document = project.documents.get(name="b.jsonl")
    assert "Choose at least" in manager.press("document", document.pk, people=[first.user.pk]).text
    manager.press("document", document.pk, people=[first.user.pk, second.user.pk])
    assert third.label().passage.text == "甲。"
    assert third.claim() is None
    assert first.claim().passage.text == "乙。"


def test_evaluation_passages_are_mixed_in_from_the_start(project):
    load(project, *(f"第{n}号报告。" for n in range(8000)), split=None)
    early = project.passages.order_by("rank")[:400]
    reserved = [passage for passage in early if passage.is_for_evaluation]
    assert 50 < len(reserved) < 130
    assert max(passage.line for passage in reserved) > 6000


def test_an_abandoned_claim_goes_to_someone_else_and_late_work_is_kept(
    project, first, second, third
):
    load(project, LEAK)
    slow = first.claim()
    abandon(slow)
    second.label(PUMP)
    third.label(PUMP)
    assert "not counted" in first.submit(slow, BEARING).text
    slow.refresh_from_db()
    assert (slow.state, len(slow.labels["triples"])) == ("late", 1)
    assert [fact[0] for fact in facts(project)] == ["水泵"]


def test_an_expired_claim_still_counts_while_its_seat_is_free(project, first, second):
    load(project, LEAK)
    slow = first.claim()
    abandon(slow)
    second.label(PUMP)
    first.submit(slow, PUMP)
    assert project.passages.get().state == "settled"


def test_an_expired_claim_can_come_back_to_its_owner(project, first):
    load(project, LEAK)
    slow = first.claim()
    abandon(slow)
    assert first.claim() == slow
    assert project.passages.get().free_seats == 1


def test_a_removed_members_work_stays_and_their_claim_is_freed(project, manager, first, second):
    load(project, LEAK, "乙。")
    first.label(PUMP)
    manager.press("remove_member", project.members.get(user=first.user).pk)
    assert first.open("label").status_code == 404
    assert project.passages.get(text="乙。").free_seats == 2
    second.label(PUMP)
    assert len(facts(project)) == 1


@pytest.mark.parametrize("at_once", [0, 300])
def test_going_down_to_one_annotator_settles_what_is_labelled(
    project, manager, first, at_once, monkeypatch
):
    monkeypatch.setattr("annotator.actions.reseating._AT_ONCE", at_once)
    load(project, LEAK, "乙。", "丙。")
    first.label(PUMP)
    manager.press("settings", name="faults", annotators=1)
    assert project.jobs.count() == (not at_once)
    for job in project.jobs.all():
        assert "cannot be stopped" in manager.press("cancel_job", job.pk).text
        reseat_project(job.pk)
    found = project.passages.order_by("id").values_list("state", "free_seats")
    assert list(found) == [("settled", 0), ("open", 0), ("open", 1)]


@pytest.mark.django_db(transaction=True)
def test_twenty_clients_at_once_never_exceed_two_a_passage(project):
    load(project, *(f"第{n}台水泵漏水。" for n in range(35)))
    people = [Person(project, f"person{n}", Role.ANNOTATOR) for n in range(20)]
    together = Barrier(len(people))

    def work(person):
        together.wait()
        done = []
        while (start := person.get(person.url("label"))).status_code == 302:
            saved = person.post(start.url, {"labels": person.packed([]), "revision": 0})
            done.append((start.url, saved.status_code))
        connection.close()
        return done

    with ThreadPoolExecutor(len(people)) as pool:
        saves = [save for done in pool.map(work, people) for save in done]
    assert len(set(saves)) == len(saves) == 70
    assert {status for _, status in saves} == {200}
    turns = list(project.annotations.values_list("passage", "annotator"))
    assert set(Counter(passage for passage, _ in set(turns)).values()) == {2}
    assert project.passages.filter(state="settled").count() == 35


def test_a_passage_that_too_few_are_left_for_goes_to_the_reviewers(project, first, second):
    load(project, LEAK)
    first.label(PUMP)
    second.send("skip", second.claim().pk, comment="不懂")
    assert project.passages.get().state == "disputed"


def test_the_number_of_annotators_cannot_outgrow_a_documents_team(project, manager, first, second):
    load(project, LEAK)
    manager.press("document", project.documents.get().pk, people=[first.user.pk, second.user.pk])
    assert "given to fewer people" in manager.press("settings", name="faults", annotators=3).text
    assert project.passages.get().free_seats == 2


def test_reading_ahead_never_holds_more_than_two_passages(project, first):
    load(project, *(f"第{n}号。" for n in range(5)))
    shown = first.claim()
    following = first.open("ahead", shown.pk).context["annotation"]
    for own in (shown, following, shown):
        first.open("ahead", own.pk)
    assert project.annotations.count() == 2
    assert first.claim() == shown


def test_a_skip_does_not_take_the_passage_from_someone_who_is_labelling_it(
    project, first, second, manager
):
    load(project, LEAK)
    busy = first.claim()
    second.send("skip", second.claim().pk, comment="不懂")
    first.submit(busy, PUMP)
    busy.refresh_from_db()
    assert (busy.state, project.passages.get().state) == ("submitted", "disputed")


@pytest.mark.parametrize("released", [False, True])
def test_the_passage_on_screen_is_never_its_own_next(project, first, manager, released):
    load(project, "甲。", "乙。")
    shown = first.claim()
    abandon(shown)
    if released:
        manager.open("review")
    assert first.open("ahead", shown.pk).context["annotation"].passage.text == "乙。"
    assert first.claim() == shown
