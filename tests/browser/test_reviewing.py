import pytest
from playwright.sync_api import expect

from annotator.queries.training import snapshot
from tests.cast import facts, load, propose, version
from tests.texts import BEARING, FAULT, LEAK, PUMP, WRONG, fault

OTHERS = {"阀门卡滞。": ("阀门", "卡滞"), "齿轮断裂。": ("齿轮", "断裂")}


def queue(project, text, *triples):
    model = version(project, "joint")
    load(project, text, *OTHERS)
    propose(project, model, project.passages.get(text=text), *triples)
    for n, (other, names) in enumerate(OTHERS.items()):
        passage = project.passages.get(text=other)
        propose(project, model, passage, fault(other, *names), best=0.5 - n / 10)


def taught(project, text):
    [example] = [e for e in snapshot(project, "joint").labelled if e.text == text]
    return example.labels.triples, example.rejected, example.complete


def opened(visit, reviewer, view="review"):
    editor = visit(reviewer, view)
    editor.page.locator(".bench.waiting").wait_for(state="attached")
    return editor


def asked(editor):
    return editor.page.locator(".bench:not(.waiting) .question .name")


def test_verdicts_are_kept_as_they_come_and_enter_accepts_the_rest(project, reviewer, visit):
    queue(project, LEAK, PUMP, WRONG, BEARING)
    editor = opened(visit, reviewer)
    editor.press("a", "a", "Control+z", "r")
    expect(editor.page.get_by_text("✓ Saved.")).to_be_visible()
    assert taught(project, LEAK) == ({PUMP}, {WRONG}, False)
    editor.page.reload()
    expect(asked(editor)).to_have_text(["轴承", "磨损"])
    editor.save()
    assert taught(project, LEAK) == ({PUMP, BEARING}, {WRONG}, True)

    expect(asked(editor)).to_have_text(["阀门", "卡滞"])
    editor.save("u")
    expect(asked(editor)).to_have_text(["轴承", "磨损"])
    assert taught(project, LEAK) == ({PUMP}, {WRONG}, False)


def test_a_boundary_is_corrected_once_and_a_missed_triple_is_added(project, reviewer, visit):
    text = "主水泵漏水、过热，皮带松动。"
    wrong = [fault(text, "水泵", state) for state in ("漏水", "过热")]
    queue(project, text, *wrong)
    editor = opened(visit, reviewer)
    editor.press("c", "[", "[", "Escape", "s")
    editor.drag("皮带", "松动")
    editor.press("1")
    editor.save()
    right = {
        fault(text, "主水泵", "漏水"),
        fault(text, "主水泵", "过热"),
        fault(text, "皮带", "松动"),
    }
    assert taught(project, text) == (right, set(wrong), True)


def test_enter_during_a_save_waits_for_it(project, reviewer, visit):
    queue(project, LEAK, PUMP, WRONG)
    editor, held = opened(visit, reviewer), []
    editor.page.route("**/keep/", lambda route: held.append(route))
    with editor.page.expect_request("**/keep/"):
        editor.press("a")
    editor.press("r", "Enter")
    editor.until_gone(held[0].continue_)
    assert taught(project, LEAK) == ({PUMP}, {WRONG}, True)


@pytest.mark.parametrize("view", ["review", "review_facts"])
def test_a_save_that_fails_brings_its_item_back(project, reviewer, visit, view):
    queue(project, LEAK, PUMP)
    editor = opened(visit, reviewer, view)
    editor.page.context.set_offline(True)
    editor.press("Enter" if view == "review" else "a")
    expect(editor.page.get_by_text("Not saved.")).to_be_visible()
    expect(asked(editor)).to_have_text(["水泵", "漏水"])
    editor.page.context.set_offline(False)
    editor.until_gone(editor.page.get_by_role("button", name="Try again").click)
    assert facts(project) == [("水泵", FAULT, "漏水")]


def test_by_fact_each_key_is_its_own_verdict_and_can_be_undone(project, reviewer, visit):
    queue(project, LEAK, PUMP)
    editor = opened(visit, reviewer, "review_facts")
    editor.save("f")
    editor.save("u")
    expect(asked(editor)).to_have_text(["水泵", "漏水"])
    for key in "atf":
        editor.save(key)
    expect(editor.page.get_by_text("No proposal is waiting")).to_be_visible()
    assert facts(project) == [("水泵", FAULT, "漏水"), ("阀门", FAULT, "卡滞")]
    rulings = project.rulings.order_by("id").values_list("head__name", "holds")
    assert list(rulings) == [("阀门", True), ("齿轮", False)]
