import os

import pytest

from benchmarks import driving
from tests.browser.annotating import Annotating

# Playwright keeps an event loop on this thread, which Django mistakes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"


@pytest.fixture(scope="session")
def browser():
    if not driving.CHROMIUM:
        (pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip)(
            "no Chromium on the PATH"
        )
    with driving.chromium() as running:
        yield running


@pytest.fixture
def new_page(browser):
    """An error in a page's scripts, or a breach of the security policy, fails the test."""
    errors = []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(f"{message.page.url}: {message.text}")

    def new_page(address, locale="en-US"):
        page = driving.new_page(browser, address, locale)
        page.set_default_timeout(20_000)
        page.context.on("weberror", lambda error: errors.append(error.error.stack))
        page.context.on("console", note_breach)
        return page

    new_page.errors = errors
    yield new_page
    for context in browser.contexts:
        context.close()
    assert errors == []


@pytest.fixture
def visit(live_server, new_page, settings):
    def visit(person, view="label", *arguments, locale="en-US"):
        page = new_page(live_server.url, locale)
        name = settings.SESSION_COOKIE_NAME
        cookie = {"name": name, "value": person.cookies[name].value, "url": live_server.url}
        page.context.add_cookies([cookie])
        page.goto(person.url(view, *arguments))
        return Annotating(page)

    return visit
