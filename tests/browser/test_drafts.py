import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from annotator.actions.seats import CLAIM_LASTS
from tests.browser.annotating import Annotating, saved
from tests.cast import PASSWORD, load
from tests.texts import BEARING, LEAK, PUMP


@pytest.fixture
def editor(project, first, visit):
    load(project, LEAK)
    editor = visit(first)
    editor.drag("水泵", "漏水")
    editor.press("1")
    return editor


def banner(editor):
    return expect(editor.page.get_by_role("alert"))


def test_a_draft_survives_a_reload_and_is_gone_once_saved(project, editor):
    editor.page.reload()
    assert "draft is back" in editor.notice
    editor.save()
    assert saved(project).triples == {PUMP}
    assert editor.page.evaluate("localStorage.length") == 0


def test_a_dropped_connection_is_impossible_to_miss_and_loses_nothing(project, editor):
    editor.page.context.set_offline(True)
    editor.press("Enter")
    banner(editor).to_contain_text("Not saved")
    assert editor.page.title().startswith("⚠")
    editor.page.context.set_offline(False)
    editor.drag("轴承", "磨损")
    editor.press("1")
    editor.until_gone(lambda: editor.click("Try again"))
    banner(editor).to_be_hidden()
    assert saved(project).triples == {PUMP, BEARING}


def test_a_server_error_is_not_taken_for_a_save(editor, monkeypatch):
    monkeypatch.setattr("annotator.actions.labelling.store", None)
    editor.press("Enter")
    banner(editor).to_contain_text("Not saved")
    editor.page.reload()
    assert len(editor.triples) == 1


def test_work_survives_an_expired_sign_in(project, editor):
    Session.objects.all().delete()
    editor.press("Enter")
    banner(editor).to_contain_text("sign-in has expired")
    with editor.page.context.expect_page() as opened:
        editor.page.get_by_role("link", name="Sign in again").click()
    opened.value.get_by_label("Username").fill("first")
    opened.value.get_by_label("Password").fill(PASSWORD)
    with opened.value.expect_navigation():
        opened.value.keyboard.press("Enter")
    editor.until_gone(lambda: editor.click("Try again"))
    assert saved(project).triples == {PUMP}


@pytest.mark.parametrize("insist", [True, False])
def test_a_second_tab_cannot_overwrite_the_first_unnoticed(project, editor, insist):
    other = Annotating(editor.page.context.new_page())
    other.page.goto(editor.page.url)
    other.drag("轴承", "磨损")
    other.press("1")
    expect(editor.page.get_by_text("changed in another tab")).to_be_visible()
    other.save()
    editor.press("Enter")
    banner(editor).to_contain_text("differently in another tab")
    if insist:
        editor.until_gone(lambda: editor.click("Save mine anyway"))
    else:
        with editor.page.expect_navigation():
            editor.click("Drop mine and reload")
        assert len(editor.triples) == 2
    assert saved(project).triples == ({PUMP} if insist else {PUMP, BEARING})


def test_back_opens_the_passage_just_saved_for_correction(project, editor):
    load(project, "阀门卡滞。")
    editor.save()
    editor.page.go_back()
    expect(editor.page.get_by_text("You are correcting your own work")).to_be_visible()
    editor.page.locator("[data-part=triples] li").wait_for()
    editor.press("PageDown", "Delete")
    editor.save("0")
    assert (saved(project).triples, editor.text) == (set(), "阀门卡滞。")


def test_a_draft_whose_claim_has_gone_is_pointed_to(project, editor, second, third):
    load(project, "阀门卡滞。")
    project.annotations.update(claimed_at=timezone.now() - 2 * CLAIM_LASTS)
    second.label()
    third.label()
    editor.page.goto(second.url("label"))
    with editor.page.expect_navigation():
        editor.page.get_by_role("link", name="unsaved draft").click()
    expect(editor.page.get_by_text("kept, but not counted")).to_be_visible()
    assert editor.triples == ["水泵 part fault → 漏水"]
