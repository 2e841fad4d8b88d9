import re

from playwright.sync_api import expect

from annotator.models import Role
from tests.browser.test_accessibility import serious_findings
from tests.cast import Person, facts, make_project
from tests.firms import SUPPLIES, named, state


def test_from_a_search_through_the_picture_to_a_retraction_and_a_merge(db, visit):
    project = make_project("firms", "supplier-network")
    manager = Person(project, "manager", Role.MANAGER)
    chain = ["宝山钢铁", "江南造船", "中远海运", "中远海运集团"]
    state(project, *zip(chain, [SUPPLIES] * 3, chain[1:], strict=False), tag="一号舰")
    page = visit(manager, "graph").page
    page.get_by_role("searchbox").fill("山钢")
    page.locator(".hit").click()
    page.wait_for_url("**/entities/*/")

    boxes, svg = page.locator("[data-box]"), page.locator("graph-picture > svg")
    boxes.filter(has_text="江南造船").click()
    expect(boxes).to_have_count(3)
    whole = svg.get_attribute("viewBox")
    corner = svg.bounding_box()
    page.mouse.move(corner["x"] + 20, corner["y"] + 20)
    page.mouse.down()
    page.mouse.move(corner["x"] + 120, corner["y"] + 20, steps=2)
    page.mouse.up()
    left, _, width, _ = svg.get_attribute("viewBox").split()
    assert float(left) < float(whole.split()[0])
    page.mouse.wheel(0, -300)
    expect(svg).not_to_have_attribute("viewBox", re.compile(f" {width} "))
    page.keyboard.press("0")
    expect(svg).to_have_attribute("viewBox", whole)
    findings = serious_findings(page)

    page.get_by_label("Direction").select_option("in")
    expect(boxes).to_have_count(1)
    page.go_back()
    page.get_by_role("link", name="Evidence: 1").first.click()
    findings += serious_findings(page)
    page.get_by_role("button", name="Retract this fact").click()
    undo = page.get_by_role("status").get_by_role("button", name="Undo")
    undo.wait_for()
    assert len(facts(project)) == 2
    undo.click()
    expect(page.get_by_role("status")).to_contain_text("undone")

    page.emulate_media(color_scheme="dark")
    page.goto(f"{manager.url('path')}?from={named(project, chain[0]).pk}")
    page.get_by_label("To which entity?").fill("集团")
    page.locator(".hit").wait_for()
    page.keyboard.press("Enter")
    expect(boxes).to_have_count(4)
    findings += serious_findings(page)

    page.get_by_role("link", name="Duplicates").click()
    findings += serious_findings(page)
    page.get_by_role("link", name="Compare").click()
    findings += serious_findings(page)
    page.get_by_role("button", name="Merge").click()
    expect(page.get_by_role("status")).to_contain_text("Merged “中远海运集团” into “中远海运”")
    page.get_by_role("link", name="Split in two").click()
    findings += serious_findings(page)

    page.get_by_role("link", name="Export").click()
    page.get_by_label("Least evidence").fill("2")
    page.keyboard.press("Tab")
    expect(page.locator("#work")).to_contain_text(": 0")
    assert findings + serious_findings(page) == []
