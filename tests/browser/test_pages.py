from playwright.sync_api import expect

from annotator.actions.members import add_member
from annotator.models import Role


def test_a_long_list_keeps_its_place_a_link_is_copied_and_the_menu_signs_out(
    project, manager, visit
):
    for number in range(20):
        add_member(project, manager.user, f"member{number:02}", Role.ANNOTATOR)
    page = visit(manager, "members").page
    page.context.grant_permissions(["clipboard-read"])
    last = page.get_by_role("row", name="member19")
    with page.expect_navigation():
        last.get_by_role("button", name="Change").click()
    expect(last).to_be_in_viewport()
    expect(page.get_by_text("member19 now has the role")).to_be_in_viewport()

    last.get_by_role("button", name="Copy").click()
    link = page.get_by_label("Link for member19").input_value()
    assert page.evaluate("navigator.clipboard.readText()") == link

    page.locator("header summary").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
