from playwright.sync_api import expect

from tests.cast import load
from tests.texts import LEAK, MEASURE, PART, PART_OF, PUMP, STATE, record


def test_the_grid_ticks_whole_lines_and_mirrors_a_symmetric_relation(project, manager, visit):
    page = visit(manager, "relation", project.catalogue.relations.by_name[PART_OF].pk).page
    page.get_by_label("Symmetric").check()
    page.locator("[data-head]").first.click()
    page.locator("[name=pairs]").nth(3).uncheck()
    expect(page.locator("[name=pairs]:checked")).to_have_count(5)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_have_text("Saved.")
    project.refresh_from_db()
    pairs = {(PART, other) for other in (PART, STATE, MEASURE)}
    assert project.catalogue.schema.pairs[PART_OF] == pairs | {pair[::-1] for pair in pairs}


def test_a_retired_type_is_shown_in_the_editor_and_not_offered(project, manager, visit):
    load(project, record(LEAK, PUMP, annotator="manager"))
    state = project.catalogue.types.by_name[STATE]
    editor = visit(manager, "entity_type", state.pk)
    page = editor.page
    page.get_by_role("button", name="Retire").click()
    page.get_by_role("button", name="Save these changes").click()
    page.goto(manager.url("annotation", project.annotations.get().pk))
    expect(page.locator("span-editor li", has_text="漏水")).to_be_visible()
    editor.drag("磨损")
    expect(page.locator("span-editor button[data-key=p]")).to_be_visible()
    expect(page.locator("span-editor button:visible", has_text=state.label_en)).to_have_count(0)


def test_the_api_reference_works_with_nothing_from_outside(manager, visit, live_server):
    page, asked = visit(manager, "dashboard").page, []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/")
    page.get_by_text("Create a project.").click()
    page.get_by_text("Try it out").click()
    page.get_by_text("Execute").click()
    expect(page.locator(".live-responses-table tbody")).to_contain_text("201")
    assert all(url.startswith((live_server.url, "data:", "blob:")) for url in asked)
