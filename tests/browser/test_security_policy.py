import pytest


@pytest.mark.parametrize(
    "markup", ['<img src="/static/x" onerror="window.ran = true">', '<p style="color: red">']
)
def test_markup_that_slips_into_a_page_is_blocked_and_noticed(live_server, new_page, markup):
    page = new_page(live_server.url)
    page.goto("/sign-in/")
    with page.expect_console_message(lambda message: "Security Policy" in message.text):
        page.locator("main").evaluate("(main, markup) => main.innerHTML = markup", markup)
    assert page.evaluate("window.ran") is None
    assert new_page.errors
    new_page.errors.clear()
