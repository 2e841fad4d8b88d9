"""From a verdict to the next item visible, in Chromium, against a real `serve`.

python -m benchmarks.reviewing DATA_FOLDER [--proposals N]
"""

import argparse
import tempfile
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.driving import Site, choose_password, chromium, new_page
from benchmarks.in_process import module_in
from benchmarks.stopwatch import PAINTED, spread, wait_until_idle

ITEMS = 40
_ASKED = ".bench:not(.waiting) .question"
_STOPWATCH = (
    PAINTED
    + """
  addEventListener("keydown", ({ timeStamp }) => {
    const shown = () => document.querySelector(".bench:not(.waiting) .choices > *");
    const before = shown();
    window.waited = painted(() => shown() && shown() !== before).then((now) => now - timeStamp);
  }, true);
"""
)
_LAST_REQUEST = """performance.getEntriesByType("resource")
  .findLast(({ initiatorType }) => initiatorType === "xmlhttprequest").duration"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--proposals", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.run("create_project", "bench", "--ontology", "fault")
        link = site.add_member("bench", "reviewer", "reviewer")
        fill = module_in(site, "benchmarks.reviewing.filling").fill
        count = fill(site, options.data / "fault", Path(folder, "text.jsonl"), options.proposals)
        print(f"{count:,} proposals waiting")
        with site.serving() as server, chromium() as browser:
            wait_until_idle(server)
            page = new_page(browser, server.address, "zh-CN")
            page.add_init_script(_STOPWATCH)
            choose_password(page, link)
            for query in ("", "?order=informative", "?entity=继电器"):
                print(query or "default order")
                _by_passage(page, query)
                _by_fact(page, query)
            _without_reading_ahead(page)


def _by_passage(page: Page, query: str) -> None:
    page.goto(f"/p/bench/review/{query}")
    verdicts, moves, saves = [], [], []
    for key in islice(cycle("aar"), ITEMS):
        if page.locator(_ASKED).count():
            verdicts.append(_timed(page, key))
        moves.append(_timed(page, "Enter"))
        saves.append(_until_saved(page))
    print(f"  by passage: verdict to the next proposal  {spread(verdicts)}")
    print(f"  by passage: Enter to the next passage     {spread(moves)}")
    print(f"  by passage: the save behind it            {spread(saves)}")


def _by_fact(page: Page, query: str) -> None:
    page.goto(f"/p/bench/review/facts/{query}")
    verdicts, saves = [], []
    for key in islice(cycle("aaratf"), ITEMS):
        verdicts.append(_timed(page, key))
        saves.append(_until_saved(page))
    print(f"  by fact: verdict to the next fact         {spread(verdicts)}")
    print(f"  by fact: the save behind it               {spread(saves)}")


def _without_reading_ahead(page: Page) -> None:
    page.goto("/p/bench/review/facts/")
    verdicts = []
    for _ in range(ITEMS):
        page.locator(".bench.waiting").evaluate("ahead => ahead.remove()")
        page.keyboard.press("a")
        verdicts.append(page.evaluate("waited"))
    print(f"by fact, with nothing fetched ahead         {spread(verdicts)}")


def _timed(page: Page, key: str) -> float:
    """A person takes longer to read an item than the page takes to fetch the next."""
    page.locator(".bench.waiting").wait_for(state="attached")
    page.keyboard.press(key)
    return float(page.evaluate("waited"))


def _until_saved(page: Page) -> float:
    page.locator(".bench:not(.waiting) .saved form").wait_for()
    return float(page.evaluate(_LAST_REQUEST))


if __name__ == "__main__":
    main()
