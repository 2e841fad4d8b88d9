"""How fast the labelling page is, in Chromium, against a real `serve` on SQLite.

    python -m benchmarks.labelling DATA_FOLDER [--passages N]

The passages are real fault reports, numbered to make them different. The graph of the labelled
reports supplies the suggestions. The second annotator's saves also settle their passages.
"""

import argparse
import html
import http.client
import json
import re
import tempfile
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import psutil
from playwright.sync_api import Page

from benchmarks.driving import Server, Site, choose_password, chromium, drag, new_page
from benchmarks.stopwatch import PAINTED, spread, wait_until_idle
from extraction.text.passages import passages

SAVES = 100
REQUESTS = 400
LOADS = 15
START = "/p/bench/label/"

_STOPWATCH = """
  window.usable = customElements.whenDefined("span-editor")
    .then(() => painted(() => document.querySelector(".lines > div")));
  addEventListener("keydown", ({ key, timeStamp }) => {
    if (key !== "Enter") return;
    const onScreen = () => document.querySelector("span-editor:not(.waiting)");
    const [before, since] = [onScreen(), (now) => now - timeStamp];
    const drawn = () => onScreen() !== before && onScreen().querySelector(".lines > div");
    const said = () => drawn() && onScreen().querySelector("[role=status] a");
    window.waited = Promise.all([painted(drawn).then(since), painted(said).then(since)]);
  }, true);
"""
_SCRIPT_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => name.endsWith(".js"))
  .reduce((sum, file) => sum + file.decodedBodySize, 0)"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--passages", type=int, default=10_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        _fill(site, options.data / "fault", Path(folder, "text.jsonl"), options.passages)
        links = {name: site.add_member("bench", name, "annotator") for name in ("first", "second")}
        with site.serving() as server, chromium() as browser:
            wait_until_idle(server)
            for name, link in links.items():
                page = new_page(browser, server.address, "zh-CN")
                page.add_init_script(PAINTED + _STOPWATCH)
                choose_password(page, link)
                print(f"{name} annotator")
                _measure(page, server)
                page.close()
        [both] = json.loads(site.run("status", "bench", "--json"))["agreement"]
        print(f"both labelled {both['passages']} passages, triple F1 {both['triple_f1']:.2f}")


def _fill(site: Site, data: Path, path: Path, count: int) -> None:
    texts = [
        json.loads(line)["text"] for line in (data / "unlabelled.jsonl").open(encoding="utf-8")
    ]
    cut = [text[start:end] for text in texts for start, end in passages(text, "zh")]
    chosen = islice(cycle(text[:240] for text in cut if len(text) > 20), count)
    lines = [json.dumps({"text": f"{number:06}号 {text}"}) for number, text in enumerate(chosen)]
    path.write_text("\n".join(lines))
    site.run("create_project", "bench", "--ontology", "fault")
    print(site.run("import_data", "bench", data / "train.jsonl", path), end="")


def _measure(page: Page, server: Server) -> None:
    loads = []
    for _ in range(1 + LOADS):
        page.goto(START)
        loads.append(page.evaluate("usable"))
        if len(loads) == 1:
            script_bytes = page.evaluate(_SCRIPT_BYTES)
    waits = []
    for _ in range(SAVES):
        drag(page, 2, 6)
        drag(page, 6, 7)
        page.keyboard.press("1")
        page.keyboard.press("Enter")
        waits.append(page.evaluate("waited"))
    print(f"  Enter to the next passage visible  {spread([shown for shown, _ in waits])}")
    print(f"  Enter to “saved” visible           {spread([said for _, said in waits])}")
    print(f"  page usable                        {spread(loads[1:])}, first visit {loads[0]:.0f}")
    print(f"  JavaScript, uncompressed           {script_bytes / 1000:.0f} kB")
    print(f"  server CPU for submit and next     {_server_cpu(page, server):.1f} ms")


def _server_cpu(page: Page, server: Server) -> float:
    cookies = {cookie["name"]: cookie["value"] for cookie in page.context.cookies()}
    headers = {
        "Cookie": "; ".join(f"{name}={value}" for name, value in cookies.items()),
        "X-CSRFToken": cookies["tripleloom_csrf"],
        "Content-Type": "application/x-www-form-urlencoded",
        "Accept-Language": "zh-CN",
        "HX-Request": "true",
    }
    state = json.loads(html.unescape(re.findall(r'data-state="([^"]*)"', page.content())[0]))
    head, relation, tail = state["ontology"]["pairs"][0]
    labels = {"mentions": [[2, 6, head], [6, 7, tail]], "triples": [[0, relation, 1]]}
    form = {"labels": json.dumps(labels), "revision": "0"}
    connection = http.client.HTTPConnection(urlsplit(server.address).netloc)
    current, shown = (
        page.locator(editor).get_attribute("data-annotation") or ""
        for editor in ("span-editor:not(.waiting)", "span-editor.waiting")
    )
    process = psutil.Process(server.pid)
    before = sum(process.cpu_times()[:2])
    for _ in range(REQUESTS):  # the very requests that the page sends
        connection.request(
            "POST", f"{START}{current}/", urlencode({**form, "shown": shown}), headers
        )
        [following] = re.findall(
            r'data-annotation="(\d+)"', connection.getresponse().read().decode()
        )
        current, shown = shown, following
    return 1000 * (sum(process.cpu_times()[:2]) - before) / REQUESTS


if __name__ == "__main__":
    main()
