"""Three people's real labels, adjudicated to the end in Chromium, with agreement counted apart.

    python -m benchmarks.adjudication DATA_FOLDER

The count here reads doccano's files itself and shares no code with the product.
"""

import argparse
import json
import math
import sys
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

from playwright.sync_api import Page
from sklearn.metrics import cohen_kappa_score

from benchmarks.driving import Site, choose_password, chromium, new_page

PEOPLE = "abc"

Marks = tuple[set[Any], set[Any]]  # mentions and triples


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    files = {name: parser.parse_args().data / f"aircraft/annotator-{name}.jsonl" for name in PEOPLE}
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        site.run("create_project", "check", "--ontology", "empty", "--annotators", len(PEOPLE))
        for name, path in files.items():
            site.add_member("check", name, "annotator")
            site.run("import_data", "check", path, "--annotator", name, "--extend-ontology")
        before = json.loads(site.run("status", "check", "--json"))
        link = site.add_member("check", "reviewer", "reviewer")
        with site.serving() as server, chromium() as browser:
            page = new_page(browser, server.address)
            choose_password(page, link)
            keys = _adjudicate(page)
        after = json.loads(site.run("status", "check", "--json"))

    print(
        f"{before['disputed']} of {before['passages']} passages disputed, settled with {keys} keys"
    )
    sound = after["settled"] == after["passages"] and len(after["agreement"]) == len(PEOPLE)
    for pair, reported in zip(combinations(PEOPLE, 2), after["agreement"], strict=True):
        for figure, counted in _agreement(*(_marks(files[name]) for name in pair)).items():
            print(f"{'-'.join(pair)} {figure}: {reported[figure]:.4f}, counted apart {counted:.4f}")
            sound &= math.isclose(reported[figure], counted)
    sys.exit(None if sound else "The figures differ, or a passage is not settled.")


def _adjudicate(page: Page) -> int:
    """Takes the first option each time."""
    keys = 0
    page.goto("/p/check/adjudicate/")
    while editor := page.query_selector("span-editor"):
        while page.query_selector(".option"):
            page.keyboard.press("1")
            keys += 1
        page.keyboard.press("Enter")
        keys += 1
        editor.wait_for_element_state("hidden")
    return keys


def _marks(path: Path) -> Marks:
    mentions, triples = set(), set()
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        spans = {
            e["id"]: (line["text"], e["start_offset"], e["end_offset"], e["label"])
            for e in line["entities"]
        }
        mentions |= set(spans.values())
        triples |= {(spans[r["from_id"]], spans[r["to_id"]], r["type"]) for r in line["relations"]}
    return mentions, triples


def _agreement(one: Marks, other: Marks) -> dict[str, float]:
    mention_f1, triple_f1 = (
        2 * len(a & b) / (len(a) + len(b)) for a, b in zip(one, other, strict=True)
    )
    links: list[dict[Any, str]] = [{}, {}]
    for named, (_, triples) in zip(links, (one, other), strict=True):
        for head, tail, relation in sorted(triples, key=lambda triple: triple[2]):
            named[head[:3], tail[:3]] = f"{named.get((head[:3], tail[:3]), '')} {relation}"
    both = [pair for pair in links[0] if pair in links[1]]
    kappa = cohen_kappa_score(*([named[pair] for pair in both] for named in links))
    return {"mention_f1": mention_f1, "triple_f1": triple_f1, "relation_kappa": kappa}


if __name__ == "__main__":
    main()
