"""Imports each file under a folder, and checks that what is kept and what is reported add up.

    python -m benchmarks.imports.counts DATA

The file's own items are counted here, without the readers. What is kept is read back from the
project's `jsonl` and `csv` exports, and what is reported from the import's report.
"""

import argparse
import csv
import io
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.driving import Site
from benchmarks.reports import table

_SAID = {"repeated": "Triples repeated", "false": "marked as false", "again": "repeat one of"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    suffixes = (".jsonl", ".json", ".csv", ".md", ".txt")
    paths = [path for path in sorted(data.rglob("*")) if path.suffix in suffixes]
    with tempfile.TemporaryDirectory() as folder:
        site = Site(Path(folder))
        rows = [
            (path.relative_to(data), *_checked(site, f"p{number}", path, Path(folder) / "left.csv"))
            for number, path in enumerate(paths)
            if path.stem not in ("README", "LICENSE")
        ]
    columns = (
        "Triples or rows",
        "Kept",
        "Repeats",
        "NA",
        "Reported",
        "Mentions",
        "Kept",
        "Reported",
    )
    table("Counts", ("File", *columns, "All text kept", "Adds up"), rows)
    sys.exit(not all(row[-1] and row[-2] for row in rows))


def _checked(site: Site, slug: str, path: Path, report: Path) -> tuple[object, ...]:
    site.run("create_project", slug, "--ontology", "fault" if "fault" in path.parts else "empty")
    extend = ["--extend-ontology"] * ("fault" not in path.parts)
    printed = site.run("import_data", slug, path, "--report", report, *extend)
    said = {
        name: sum(int(n.replace(",", "")) for n in re.findall(rf"{words}[^:]*: ([\d,]+)", printed))
        for name, words in _SAID.items()
    }
    reported = Counter(row["Kind"] for row in _rows(report.read_text("utf-8-sig")))
    if path.suffix == ".csv":
        exported = _rows(site.run("export", slug, "--format", "csv", "--output", "-"))
        own, kept, lost = len(_rows(path.read_text("utf-8"))), len(exported), reported["Row"]
        return (
            own,
            kept,
            said["again"],
            0,
            lost,
            "",
            "",
            "",
            True,
            own == kept + said["again"] + lost,
        )
    exported = _lines(site.run("export", slug, "--format", "jsonl", "--output", "-"))
    texts, triples, mentions = zip(*_own_items(path), strict=True)
    kept = sum(len(record.get("spo_list", ())) for record in exported)
    kept_mentions = sum(len(record.get("entities", ())) for record in exported)
    adds_up = sum(triples) == kept + said["repeated"] + said["false"] + reported["Triple"]
    # Only some formats list their mentions, and a text that comes twice has them once.
    listed = sum(len(found) for found in _by_text(texts, mentions))
    adds_up &= not listed or listed == kept_mentions + reported["Mention"]
    whole = "".join("".join(record["text"] for record in exported).split())
    is_whole = all("".join(text.split()) in whole for text in texts)
    of_mentions = (listed, kept_mentions, reported["Mention"]) if listed else ("",) * 3
    of_triples = sum(triples), kept, said["repeated"], said["false"], reported["Triple"]
    return *of_triples, *of_mentions, is_whole, adds_up


def _own_items(path: Path) -> Iterator[tuple[str, int, set[str]]]:
    """Each text, with how many triples it lists, and its listed mentions."""
    content = path.read_text("utf-8")
    if path.suffix == ".md":
        plain = (line for line in content.splitlines() if not line.startswith(("#", "<!--")))
        yield from ((line, 0, set()) for line in plain)
    elif path.suffix == ".txt":
        lines = path.with_suffix(".ann").read_text("utf-8").splitlines()
        spans = {line.split("\t")[1] for line in lines if line.startswith("T")}
        yield content, sum(line.startswith("R") for line in lines), spans
    elif path.suffix == ".json":
        for task in json.loads(content):
            results = [result for own in task["annotations"] for result in own["result"]]
            links = sum(len(r.get("labels") or [""]) for r in results if r["type"] == "relation")
            yield task["data"]["text"], links, {str(r["value"]) for r in results if "value" in r}
    else:
        for line in _lines(content):
            links = len(line.get("spo_list", line.get("relations", ()))) + ("h" in line)
            yield line["text"], links, {str(e | {"id": 0}) for e in line.get("entities", ())}


def _by_text(texts: tuple[str, ...], mentions: tuple[set[str], ...]) -> list[set[str]]:
    found: dict[str, set[str]] = {}
    for text, own in zip(texts, mentions, strict=True):
        found.setdefault(text, set()).update(own)
    return list(found.values())


def _lines(content: str) -> list[Any]:
    return [json.loads(line) for line in content.split("\n") if line]


def _rows(content: str) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(content)))


if __name__ == "__main__":
    main()
