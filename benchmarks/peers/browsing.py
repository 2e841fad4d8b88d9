"""A browser that can reach one server, and a person's hands in it."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Locator, Page, sync_playwright

from benchmarks.driving import CHROMIUM, WINDOW
from benchmarks.stopwatch import PAINTED
from extraction.types import Mention

_PAUSE = 150  # ms after each action: quicker than anyone
_WATCH = """
  const holders = () => [...document.querySelectorAll(textSelector)];
  const text = () => holders().map((node) => node.textContent).join("");
  window.textShown = () => text().match(/\\d+号：/)?.[0];
  window.usable = painted(textShown);
  addEventListener("keydown", ({ key, timeStamp }) => {
    if (key !== submitKey) return;
    const before = textShown();
    const since = (now) => now - timeStamp;
    const hasMovedOn = () => (textShown() ?? before) !== before;
    const isSaved = () => hasMovedOn() && document.querySelector(savedSelector);
    window.waited = Promise.all([painted(hasMovedOn).then(since), painted(isSaved).then(since)]);
  }, true);
  window.boxOf = (offset) => {
    for (const holder of holders()) {
      const nodes = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
      for (let node; (node = nodes.nextNode()); offset -= node.length) {
        if (offset >= node.length) continue;
        const range = new Range();
        range.setStart(node, offset);
        range.setEnd(node, offset + 1);
        return range.getBoundingClientRect().toJSON();
      }
    }
  };
"""


@contextmanager
def browsing(address: str, profile: Path, watched: dict[str, str]) -> Iterator[Page]:
    """With a cache on disk, as people have. Playwright's own way to block requests turns it off."""
    server, (width, height) = urlsplit(address).netloc, WINDOW
    only_that_server = f"--host-resolver-rules=MAP {server} {server}, MAP * ~NOTFOUND"
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch_persistent_context(
            profile,
            executable_path=CHROMIUM,
            args=[only_that_server, "--no-proxy-server"],
            base_url=address,
            viewport={"width": width, "height": height},
        ) as context,
    ):
        page = context.pages[0]
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        # Asked for this, Label Studio's server calls out.
        devtools.send("Network.setBlockedURLs", {"urls": ["*/heidi-tips*"]})
        given = f"const {{ {', '.join(watched)} }} = {json.dumps(watched)};"
        page.add_init_script(f"{{ {given} {PAINTED} {_WATCH} }}")
        yield page


class Hands:
    """A drag, a click and a key with its modifiers are one action each."""

    def __init__(self, page: Page) -> None:
        self.page, self.actions = page, 0

    def drag(self, mention: Mention) -> None:
        first, last = (self.page.evaluate("boxOf", at) for at in (mention.start, mention.end - 1))
        mouse = self.page.mouse
        mouse.move(first["left"] + 1, first["top"] + first["height"] / 2)
        mouse.down()
        mouse.move(last["right"] - 1, last["top"] + last["height"] / 2, steps=2)
        mouse.up()
        self._count()

    def press(self, key: str) -> None:
        self.page.keyboard.press(key)
        self._count()

    def click(self, target: Locator) -> None:
        target.click()
        self._count()

    def read(self) -> None:
        """The next text, while the page finishes whatever it does on moving on."""
        self.page.wait_for_timeout(3 * _PAUSE)

    def _count(self) -> None:
        self.actions += 1
        self.page.wait_for_timeout(_PAUSE)
