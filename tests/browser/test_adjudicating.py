from extraction.types import Triple
from tests.cast import load
from tests.texts import MEASURE, MEASURE_FAULT, PART, PART_OF, fault, mention, record

TEXT = "冷却水泵漏水、过热、松动，油压偏低，阀门装在油管上，轴承磨损。"
AGREED = fault(TEXT, "轴承", "磨损")
INSIDE = Triple(mention(TEXT, "阀门", PART), PART_OF, mention(TEXT, "油管", PART))
AS_PART = fault(TEXT, "油压", "偏低")
AS_MEASURE = Triple(AS_PART.head._replace(type=MEASURE), MEASURE_FAULT, AS_PART.tail)


def pump(name, *states):
    return [fault(TEXT, name, state) for state in states]


def dispute(project):
    mine = [*pump("水泵", "漏水", "过热", "松动"), AS_PART, INSIDE, AGREED]
    theirs = [*pump("冷却水泵", "漏水", "过热"), AS_MEASURE, INSIDE.reversed(), AGREED]
    load(project, record(TEXT, *mine, annotator="first"), record(TEXT, *theirs, annotator="second"))


def answer(project):
    return project.passages.get(state="settled").answer_labels(project)


def test_each_difference_is_named_and_settled_with_one_key(project, reviewer, visit):
    dispute(project)
    editor = visit(reviewer, "adjudicate")
    named = editor.page.locator("[data-part=questions] .badge").all_inner_texts()
    assert named == ["? Boundary", "? Type + Relation", "? Direction", "? Missed"]
    assert editor.triples == ["轴承 part fault → 磨损"]
    editor.press("2", "2", "1")
    # The missed triple has the boundary that was just ruled out, so it is offered both ways.
    assert editor.page.locator(".option .name:first-child").all_inner_texts()[::2] == [
        "水泵",
        "冷却水泵",
    ]
    editor.press("2")
    editor.save()
    expected = {*pump("冷却水泵", "漏水", "过热", "松动"), AS_MEASURE, INSIDE, AGREED}
    assert (editor.actions, answer(project).triples) == (5, expected)
    assert mention(TEXT, "水泵", PART) not in answer(project).mentions


def test_decisions_survive_a_reload_and_the_reviewer_may_write_their_own(project, reviewer, visit):
    dispute(project)
    editor = visit(reviewer, "adjudicate")
    editor.press("0", "1", "Control+z", "0", "Enter")
    assert "remaining differences" in editor.notice
    editor.page.reload()
    editor.press("0", "0")
    editor.drag("泵", "漏水")
    editor.press("1")
    editor.save()
    assert answer(project).triples == {AGREED, fault(TEXT, "泵", "漏水")}


def test_a_passage_that_nobody_labelled_is_not_called_empty_by_a_stray_enter(
    project, first, reviewer, visit
):
    load(project, TEXT)
    first.send("skip", first.claim().pk, comment="乱码")
    editor = visit(reviewer, "adjudicate")
    editor.press("Enter")
    assert "press 0" in editor.notice
    editor.save("=")
    assert not project.passages.get(state="settled").complete
