"""No response may tell an annotator anything about another's labels."""

import re

import pytest
from django.db import transaction

from annotator.models import Role
from annotator.site.urls import in_project
from tests.cast import Person, load
from tests.texts import BEARING, LEAK, PUMP


def every_response(person, ids):
    """Each of the project's addresses, tried with the ids of everything in it."""
    responses = {}
    for route in in_project:
        fillers = ids if "<int:" in str(route.pattern) else ["csv", "cypher", "jsonl"]
        for arguments in ([filler] for filler in fillers) if route.pattern.converters else [[]]:
            response = person.open(route.name, *arguments)
            body = re.sub(rb'csrfmiddlewaretoken" value="\w+', b"", response.getvalue())
            responses[route.name, *arguments] = (response.status_code, body)
    return responses


@pytest.mark.parametrize("role", [Role.ANNOTATOR, Role.REVIEWER])
def test_responses_are_the_same_whatever_the_other_annotator_marked(project, first, role):
    load(project, LEAK)
    watcher = Person(project, "watcher", role)
    theirs, own = first.claim(), watcher.claim()
    project.annotations.update(claimed_at=None)  # or the pace would differ from run to run
    ids = [theirs.pk, own.pk, own.passage_id, own.passage.document_id]
    seen = []
    for triples in ([PUMP], [PUMP, BEARING], []):
        with transaction.atomic():
            first.submit(theirs, *triples)
            seen.append(every_response(watcher, ids))
            transaction.set_rollback(True)
    assert seen[0]["annotation", own.pk][0] == 200
    assert seen[0]["annotation", theirs.pk][0] == 404
    assert seen[0] == seen[1] == seen[2]


def test_nobody_can_save_over_anothers_annotation(project, first, second):
    load(project, LEAK)
    assert second.submit(first.claim(), PUMP).status_code == 404


def test_a_passage_whose_annotations_were_shown_is_never_given_out_again(
    project, first, second, third, manager
):
    load(project, LEAK)
    first.label(PUMP)
    second.label(BEARING)
    assert manager.open("comparison", project.passages.get().pk).status_code == 200
    manager.press("settings", name="faults", annotators=4)
    assert manager.claim() is third.claim() is None


def test_a_claim_does_not_outlast_the_showing_of_anothers_work(project, first, reviewer):
    load(project, LEAK)
    held = reviewer.claim()
    first.send("flag", first.label(PUMP).pk, comment="没有把握")
    reviewer.press("resolve_flag", project.flags.get().pk, adjudicate="")
    assert reviewer.claim() is None
    assert "not counted" in reviewer.submit(held, PUMP).text
    assert project.passages.get().state == "disputed"


def test_a_party_to_a_dispute_is_not_shown_the_other_side(project, first, reviewer, manager):
    load(project, LEAK)
    first.label(PUMP)
    reviewer.label(BEARING)
    assert reviewer.open("dispute", project.passages.get().pk).context["views"] == []
