"""From the second passage on, Enter shows the next one before the save is answered."""

import threading

import pytest
from playwright.sync_api import expect

from annotator.actions import labelling
from annotator.actions.base import RefusedError
from tests.cast import load


@pytest.fixture
def editor(project, first, visit):
    load(project, *(f"水泵漏水{n}" for n in range(1, 6)))
    editor = visit(first)
    editor.save("0")
    editor.page.locator(".waiting").wait_for(state="attached")
    editor.drag("水泵", "漏水")
    editor.press("1")
    return editor


@pytest.fixture
def gate(editor, monkeypatch):
    """Saves wait at it. One fails for each error in `gate.errors`."""
    gate, real = threading.Event(), labelling.store
    gate.errors = []

    def store(*arguments, **options):
        gate.wait(20)
        if gate.errors:
            raise gate.errors.pop()
        real(*arguments, **options)

    monkeypatch.setattr(labelling, "store", store)
    yield gate
    gate.set()


def triples_by_text(project):
    submitted = project.annotations.filter(state="submitted")
    return {own.passage.text[-1]: len(own.labels["triples"]) for own in submitted}


def test_saved_is_said_only_after_the_commit(project, editor, gate):
    editor.press("Enter")
    assert editor.text == "水泵漏水3"
    said = editor.page.get_by_text("is saved").filter(visible=True)
    expect(said).to_have_count(0)
    gate.set()
    expect(said).to_have_count(1)
    assert triples_by_text(project) == {"1": 0, "2": 1}
    assert project.annotations.filter(state="claimed").count() == 2
    editor.page.reload()
    assert editor.text == "水泵漏水3"


def test_a_quick_second_save_waits_its_turn(project, editor, gate):
    editor.press("Enter")
    editor.until_gone(lambda: (editor.press("0"), gate.set()))
    assert (triples_by_text(project), editor.text) == ({"1": 0, "2": 1, "3": 0}, "水泵漏水4")


def test_a_failed_save_brings_its_passage_back_and_loses_neither(project, editor, gate):
    gate.errors.append(RefusedError("Not now."))
    address = editor.page.url
    editor.press("Enter")
    editor.drag("泵", "漏水")
    editor.press("1", "Enter")
    gate.set()
    expect(editor.page.get_by_role("alert")).to_contain_text("Not now.")
    assert (editor.text, editor.page.url) == ("水泵漏水2", address)
    editor.save()
    expect(editor.page.get_by_role("alert")).to_be_hidden()
    assert editor.triples == ["泵 part fault → 漏水"]
    for key in ("Enter", "0", "0"):
        editor.save(key)
    expect(editor.page.get_by_text("Nothing to label")).to_be_visible()
    assert triples_by_text(project) == {"1": 0, "2": 1, "3": 1, "4": 0, "5": 0}


def test_a_save_that_the_browser_aborts_is_a_failure_too(editor, gate):
    editor.press("Enter")
    expect(editor.page.get_by_text("Saving the last passage")).to_be_visible()
    editor.page.evaluate("window.stop()")
    expect(editor.page.get_by_role("alert")).to_contain_text("Not saved")
    assert editor.text == "水泵漏水2"
    gate.set()
    editor.save()
    assert editor.text == "水泵漏水3"


def test_a_double_click_does_not_call_the_next_passage_empty(project, editor):
    editor.press("Delete")
    editor.until_gone(editor.page.get_by_role("button", name="No triples here").dblclick)
    editor.drag("水泵", "漏水")
    editor.press("1")
    editor.save()
    assert triples_by_text(project) == {"1": 0, "2": 0, "3": 1}
