"""The whole loop on real fault reports, through the pages, with the pretrained encoder.

    python -m benchmarks.loop DATA_FOLDER [--home FOLDER]

The seed comes in as labels and the unlabelled reports as text. The test records never enter
the project: `extract` reads them whole, and its output is scored against their labels.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path
from typing import Any

from playwright.sync_api import Page

from benchmarks.driving import Site, choose_password, chromium, new_page
from extraction.scoring import Counts

_GIVE_UP_SECONDS = 3600


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--home", type=Path, help="a new folder in which to keep the site")
    options = parser.parse_args()
    data = options.data / "fault"
    with tempfile.TemporaryDirectory() as folder:
        site = Site(options.home or Path(folder))
        site.run("create_project", "faults", "--ontology", "fault")
        link = site.add_member("faults", "manager", "manager")
        with site.serving() as server, chromium() as browser:
            page = new_page(browser, server.address)
            choose_password(page, link)
            page.goto("/p/faults/imports/")
            page.get_by_label("Choose files").set_input_files(
                [data / "seed.jsonl", data / "unlabelled.jsonl"]
            )
            page.wait_for_selector("#start")
            _run_jobs(page, "Start the import")
            page.goto("/p/faults/models/")
            _run_jobs(page, "Retrain")
            page.goto("/p/faults/graph/")
            for name in ("Download CSV", "Download Cypher"):
                _download(page, name)
        for model in ("joint", "bag"):
            _score(site, model, data / "test.jsonl")


def _run_jobs(page: Page, button: str) -> None:
    with page.expect_navigation():
        page.get_by_role("button", name=button).click()
    started, stage = time.monotonic(), ""
    # The page's own polling shows each stage as it begins.
    while page.locator("#work[hx-get]").count() and time.monotonic() - started < _GIVE_UP_SECONDS:
        shown = page.locator("[data-state=running] label").all_inner_texts()
        if shown and shown[0].rstrip("0123456789% \n") != stage:
            stage = shown[0].rstrip("0123456789% \n")
            print(f"  {time.monotonic() - started:4.0f} s  {stage}", flush=True)
        time.sleep(1)
    for job in reversed(page.locator("[data-job], [data-import]").all_inner_texts()):
        print(" ".join(job.split()), flush=True)


def _download(page: Page, name: str) -> None:
    started = time.monotonic()
    with page.expect_download() as download:
        page.get_by_role("link", name=name).click()
    size = download.value.path().stat().st_size
    print(f"{name}: {size / 1000:.0f} kB in {time.monotonic() - started:.2f} s", flush=True)


def _score(site: Site, model: str, path: Path) -> None:
    started = time.monotonic()
    found = site.run("extract", "faults", path, "--model", model).splitlines()
    seconds = time.monotonic() - started
    pairs = zip(found, path.read_text("utf-8").splitlines(), strict=True)
    counts = Counts.total(Counts.between(*map(_triples, pair)) for pair in pairs)
    print(
        f"{model} on test: precision {counts.precision:.3f}, recall {counts.recall:.3f}, "
        f"F1 {counts.f1:.3f} on {counts.expected} triples, extracted in {seconds:.0f} s"
    )


def _triples(line: str) -> set[tuple[Any, ...]]:
    return {(*t["h"]["pos"], t["relation"], *t["t"]["pos"]) for t in json.loads(line)["spo_list"]}


if __name__ == "__main__":
    main()
