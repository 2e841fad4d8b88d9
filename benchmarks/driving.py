"""A real server and a real browser, for the benchmarks and the browser tests."""

import json
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.services import Redis, database_named

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
WINDOW = (1366, 768)

_MAKE_A_TOKEN = """
from django.contrib.auth.models import User
from annotator.actions.tokens import create_token
print(create_token(User.objects.create_superuser("script"), "a script", days=1))
"""
_OF_ANOTHER_SITE = ("DATABASE_URL", "CELERY_BROKER_URL", "TRIPLELOOM_S3_BUCKET", "TRIPLELOOM_URL")


@dataclass(frozen=True)
class Server:
    address: str
    printed: str
    pid: int


class Site:
    """A site of its own: on SQLite and the embedded broker, or on the tests' servers."""

    def __init__(self, home: Path, **settings: str) -> None:
        own = dict.fromkeys((*_OF_ANOTHER_SITE, "DJANGO_ALLOW_ASYNC_UNSAFE"), "") | {
            "TRIPLELOOM_HOME": str(home)
        }
        number = zlib.crc32(bytes(home))
        if server := os.environ.get("TEST_DATABASE_URL"):
            own["DATABASE_URL"] = database_named(server, f"site_{number}")
        if broker := os.environ.get("TEST_BROKER_URL"):
            own["CELERY_BROKER_URL"] = f"{broker}/{1 + number % (Redis.DATABASES - 1)}"
        self.environment = {**os.environ, **own, **settings}

    def run(self, *arguments: object) -> str:
        command = [*MANAGE, *map(str, arguments)]
        return subprocess.check_output(command, env=self.environment, text=True)

    def add_member(self, slug: str, name: str, role: str) -> str:
        """Returns the path at which the new member chooses a password."""
        printed = self.run("add_member", slug, name, "--role", role)
        return str(re.findall(r"/password/\S+", printed)[0])

    def administrators_token(self) -> str:
        return self.run("shell", "--no-imports", "--command", _MAKE_A_TOKEN).strip()

    @contextmanager
    def serving(self, command: str = "serve", *options: str) -> Iterator[Server]:
        arguments = [*MANAGE, command, "--port", "0", *options]
        with subprocess.Popen(
            arguments, env=self.environment, stdout=subprocess.PIPE, text=True
        ) as process:
            try:
                printed = ""
                for line in process.stdout or ():
                    printed += line
                    if "Ctrl-C" in line:
                        break
                yield Server(re.findall(r"https?://[^/]+", printed)[0], printed, process.pid)
            finally:
                process.send_signal(signal.SIGINT)


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def new_page(browser: Browser, address: str, locale: str = "en-US") -> Page:
    width, height = WINDOW
    context = browser.new_context(
        base_url=address, locale=locale, viewport={"width": width, "height": height}
    )
    return context.new_page()


def choose_password(page: Page, link: str) -> None:
    """Also signs in."""
    password = secrets.token_hex()
    page.goto(link)
    for field in page.locator("[type=password]").all():
        field.fill(password)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def passage_text(page: Page) -> str:
    return str(
        json.loads(page.locator("[data-state]:visible").first.get_attribute("data-state") or "")[
            "text"
        ]
    )


def drag(page: Page, start: int, end: int) -> None:
    """From just inside the first character to just inside the last, by code point."""
    first, last = (page.locator(f'[data-at="{at}"]:visible') for at in (start, end - 1))
    first.evaluate("node => node.scrollIntoView({block: 'nearest'})")
    begins, ends = (
        cell.evaluate("n => n.getBoundingClientRect().toJSON()") for cell in (first, last)
    )
    page.mouse.move(begins["left"] + 1, begins["top"] + begins["height"] / 2)
    page.mouse.down()
    page.mouse.move(ends["right"] - 1, ends["top"] + ends["height"] / 2)
    page.mouse.up()
