from itertools import combinations

import pytest
from playwright.sync_api import expect

from annotator.models import Role
from extraction.types import Labels, Mention, Triple
from tests.browser.annotating import saved
from tests.cast import Person, load, make_project
from tests.texts import (
    BEARING,
    FAULT,
    LEAK,
    MEASURE,
    MEASURE_FAULT,
    PART,
    PART_OF,
    PARTS,
    PUMP,
    STATE,
    STATES,
    fault,
    mention,
    record,
    spo,
)


@pytest.fixture
def editing(project, first, visit):
    def editing(text):
        load(project, text)
        return visit(first)

    return editing


def test_a_triple_takes_four_actions_where_the_relation_gives_the_types(project, editing):
    editor = editing(LEAK)
    editor.drag("水泵", "漏水")
    editor.press("1")
    editor.save()
    assert (editor.actions, saved(project)) == (4, Labels.of([PUMP]))


def test_a_triple_takes_six_actions_where_both_types_are_open(visit, transactional_db):
    project = make_project("chain", "supply-chain")
    text = "采购管理采用准时制模式。"
    load(project, text)
    editor = visit(Person(project, "first", Role.ANNOTATOR))
    editor.drag("采购管理", "准时制模式")
    editor.press("4")
    heads = {head for head, _ in project.catalogue.schema.pairs["Have_step"]}
    assert set(editor.offered) == {project.catalogue.types.by_name[name].key for name in heads}
    editor.press("f", "m")
    editor.save()
    triple = Triple(
        mention(text, "采购管理", "Field"), "Have_step", mention(text, "准时制模式", "Mode")
    )
    assert (editor.actions, saved(project)) == (6, Labels.of([triple]))


def test_one_part_with_three_faults_takes_eight_actions(project, editing):
    text = "水泵漏水、过热并且松动。"
    editor = editing(text)
    editor.drag("水泵")
    for state in ("漏水", "过热", "松动"):
        editor.drag(state)
        editor.press("1")
    editor.save()
    expected = {fault(text, "水泵", state) for state in ("漏水", "过热", "松动")}
    assert (editor.actions, saved(project).triples) == (8, expected)


def test_the_last_tail_can_be_kept_too(project, editing):
    text = "油管和阀门都松动。"
    editor = editing(text)
    editor.drag("油管", "松动")
    editor.press("1")
    editor.drag("阀门")
    editor.press("Shift+Digit1")
    editor.save()
    assert saved(project).triples == {fault(text, part, "松动") for part in ("油管", "阀门")}


def test_only_legal_choices_are_offered_and_a_lone_one_is_taken(project, editing):
    editor = editing(LEAK)
    editor.drag("水泵")
    editor.press("p")
    editor.point("泵")
    editor.drag("漏水")
    assert editor.offered == "14"
    editor.press("2", "1")
    editor.drag("磨损")
    editor.press("f")
    editor.point("磨")  # the tail first: only the other direction is legal
    editor.point("泵")
    assert editor.triples == ["水泵 part fault → 漏水", "水泵 part fault → 磨损"]


@pytest.mark.parametrize(
    ("text", "part", "nth", "state"),
    [
        ("🚗👩‍🔧𠮷利车的𠮷字泵漏水😀。", "𠮷字泵", 0, "漏水"),
        ("现象：\r\n\r\n水泵  \r\n漏水。\r\n", "水泵", 0, "漏水"),
        ("水泵正常，备用水泵漏水。", "水泵", 1, "漏水"),
        ("The cafe\u0301's  oil pump is <b>leaking</b> badly.", "oil pump", 0, "leaking"),
        ("甲" * 38 + "高压燃油输送泵总成漏水。", "高压燃油输送泵总成", 0, "漏水"),
    ],
    ids=["astral", "crlf", "repeated", "english", "wrapped"],
)
def test_selection_is_exact_in_code_points(project, editing, text, part, nth, state):
    editor = editing(text)
    editor.drag(part, nth=nth)
    editor.drag(state)
    editor.press("1")
    editor.save()
    expected = Triple(mention(text, part, PART, nth), FAULT, mention(text, state, STATE))
    assert saved(project).triples == {expected}


def test_mentions_may_nest_and_overlap(project, editing):
    text = "水泵轴承座松动。"
    editor = editing(text)
    editor.drag("水泵轴承", "泵")
    editor.press("4")
    editor.drag("轴承座", "松动")
    editor.press("1")
    editor.save()
    nested = Triple(mention(text, "水泵轴承", PART), PART_OF, mention(text, "泵", PART))
    assert saved(project).triples == {nested, fault(text, "轴承座", "松动")}


def test_boundary_type_relation_and_direction_can_change_and_be_undone(project, editing):
    editor = editing(LEAK)
    editor.drag("水泵", "轴承")
    editor.press("4", "\\")
    assert editor.triples == ["轴承 is part of → 水泵"]
    editor.point("轴")
    editor.press(".", ".", "]", "Escape")
    assert editor.triples == ["承磨损 is part of → 水泵"]
    editor.press("PageDown", "2")
    assert editor.triples == ["承磨损 performance fault → 水泵"]
    editor.drag("漏")
    editor.press("Control+z")  # takes back the drag, and no more
    editor.press("PageDown", "Delete")
    assert editor.triples == []
    editor.press(*["Control+z"] * 5)
    assert editor.triples == ["轴承 is part of → 水泵"]
    editor.press(*["Control+y"] * 4)
    editor.drag("漏水")
    editor.press("p")
    editor.point("漏")
    editor.press("m")
    editor.save()
    changed = Triple(Mention(6, 9, MEASURE), MEASURE_FAULT, Mention(0, 2, STATE))
    assert saved(project) == Labels.of([changed], [Mention(2, 4, MEASURE)])


def test_everything_works_by_mouse_alone(project, editing):
    editor = editing(LEAK)
    editor.drag("水泵", "漏水")
    editor.click("performance fault", "part fault")
    editor.drag("轴")
    editor.click("End →")
    editor.drag("磨损")
    editor.click("part fault", "Delete", "Undo")
    editor.until_gone(lambda: editor.click("Save and next"))
    assert saved(project) == Labels.of([PUMP, BEARING])


def test_everything_works_by_keyboard_alone_under_an_input_method(project, editing):
    editor = editing(LEAK)
    devtools = editor.page.context.new_cdp_session(editor.page)

    def type_through_ime(*codes, key="Process", shift=False):
        for code in codes:
            event = {"key": key, "code": code, "windowsVirtualKeyCode": 229, "modifiers": 8 * shift}
            devtools.send("Input.dispatchKeyEvent", {"type": "rawKeyDown", **event})

    for length in (2, 1):
        editor.press(*["Shift+ArrowRight"] * length)
        type_through_ime("Space")
    type_through_ime("Digit1")
    editor.press("ArrowLeft", "Space")
    type_through_ime("Period", key="。")
    editor.press("Escape", "End", "ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowLeft", "Space")
    type_through_ime("KeyF")
    for code, key, dialog in (("Slash", "？", "Keys"), ("Semicolon", "；", "Guidelines")):
        type_through_ime(code, key=key, shift=code == "Slash")
        expect(editor.page.get_by_role("dialog", name=dialog)).to_be_visible()
        editor.press("Escape")
    editor.save()
    assert saved(project) == Labels.of([PUMP], [BEARING.tail])


def test_enter_never_says_no_triples_or_drops_a_selection(project, editing):
    editor = editing(LEAK)
    editor.press("Enter")
    assert "press 0" in editor.notice
    editor.drag("水泵")
    editor.press("0")
    assert "Finish this selection" in editor.notice
    editor.press("Escape")
    editor.save("0")
    assert saved(project) == Labels()


def test_flagging_keeps_the_work_and_skipping_moves_on(project, editing):
    editor = editing(LEAK)
    editor.drag("水泵", "漏水")
    editor.press("1", "=")
    editor.page.keyboard.type("0 types fit - see 1")
    editor.press("Enter")
    expect(editor.page.get_by_text("The reviewers will see")).to_be_visible()
    assert len(editor.triples) == 1
    editor.press("-")
    editor.until_gone(lambda: editor.click("The text is garbled."))
    comments = project.flags.order_by("id").values_list("skipped", "comment")
    assert list(comments) == [(False, "0 types fit - see 1"), (True, "The text is garbled.")]


def test_a_proposal_and_known_entities_take_one_key_each(project, editing):
    load(project, record("轴承磨损。", fault("轴承磨损。", "轴承", "磨损")))
    editor = editing({"text": LEAK, "spo_list": [spo(LEAK, PUMP, score=0.9)]})
    editor.press("a", "s", "d")
    editor.save()
    assert (editor.actions, saved(project)) == (4, Labels.of([PUMP, BEARING]))


def test_fifteen_triples_on_wrapped_lines_stay_readable_and_tied_to_the_list(project, first, visit):
    text = "".join(f"{part}{STATES[i % 6]}，经现场拆解检查后确认，" for i, part in enumerate(PARTS))
    triples = [fault(text, part, STATES[i % 6]) for i, part in enumerate(PARTS)]
    triples += [
        Triple(mention(text, p, PART), PART_OF, mention(text, "水泵", PART)) for p in PARTS[1:]
    ]
    load(project, record(text, *triples, annotator="first"))
    page = visit(first, "annotation", project.annotations.get().pk).page
    boxes = page.locator(".passage text, [data-at]").evaluate_all(
        "all => all.map(node => node.getBoundingClientRect().toJSON())"
    )
    assert page.locator(".lines > div").count() > 2
    assert page.locator(".arc text").count() > 15
    for a, b in combinations(boxes, 2):
        across = min(a["right"], b["right"]) - max(a["left"], b["left"])
        down = min(a["bottom"], b["bottom"]) - max(a["top"], b["top"])
        assert min(across, down) < 1
    page.locator("[data-part=triples] button").nth(14).hover()
    assert page.locator(".arc.lit text").first.text_content().startswith("15 ")
    assert page.locator(".mark.lit").count() == 2


def test_two_mentions_marked_first_are_joined_by_the_relations_key(project, editing):
    editor = editing(LEAK)
    for name, key in (("漏水", "f"), ("水泵", "p")):
        editor.drag(name)
        editor.press(key)
    editor.press("1")
    editor.save()
    assert saved(project) == Labels.of([PUMP])


def test_a_passage_of_many_lines_is_seen_whole_and_stays_so_with_a_triple(project, editing):
    editor = editing({"text": "现象如下：\n" + "（一）轴承磨损；\n" * 7 + "（二）水泵漏水。"})
    editor.drag("水泵", "漏水")
    editor.press("1")
    assert editor.page.locator(".sheet").evaluate("sheet => sheet.scrollTop") == 0
    expect(editor.page.locator(".lines > div")).to_have_count(9)
    expect(editor.page.locator(".lines")).to_be_in_viewport(ratio=1)
