"""Times imports and exports of short Chinese sentences, on the pages and by the commands.

python -m benchmarks.imports.speed [--sizes 10000 100000 1000000]
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import product
from pathlib import Path
from sqlite3 import connect
from typing import NamedTuple
from urllib.parse import urljoin
from urllib.request import Request, urlopen

from playwright.sync_api import Page

from benchmarks.driving import MANAGE, Site, choose_password, chromium, new_page
from benchmarks.reports import table

ON_THE_PAGES = 10_000
_ROUNDS = 3
_PARTS = [
    "".join(pair)
    for pair in product("水油气燃滑液冷主副辅", ["泵", "管路", "阀门", "滤器", "箱体"])
]
_STATES = ["泄漏", "磨损", "断裂", "卡滞", "松动", "过热", "异响", "堵塞", "锈蚀", "变形"]
_KINDS = {"unlabelled": (), "with a triple": ("",), "with two annotations": ("first", "second")}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--labelled-up-to", type=int, default=100_000)
    parser.add_argument("--no-pages", action="store_true")
    options = parser.parse_args()
    rows = [
        _by_command(size, kind)
        for kind, people in _KINDS.items()
        for size in options.sizes
        if size <= options.labelled_up_to or not people
    ]
    header = ("Sentences", "Kind", "Import (s)", "CPU µs each", "MB", "Export (s)", "MB", "Start")
    table("By the commands, without the time that they take to start", header, rows)
    if not options.no_pages:
        columns = (
            "Kind",
            "Upload and preview (s)",
            "The job (s)",
            "Start to result (s)",
            "Export (s)",
        )
        table(
            f"On the pages: {ON_THE_PAGES:,} sentences, median of {_ROUNDS}", columns, _on_pages()
        )


def _write(path: Path, size: int, people: tuple[str, ...]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for number in range(size):
            part, state = (
                _PARTS[number % len(_PARTS)],
                _STATES[number // len(_PARTS) % len(_STATES)],
            )
            lead = f"第{number}号故障报告：航行中值班人员巡检机舱时发现"
            middle, end = len(lead + part), len(lead + part + state)
            line: dict[str, object] = {"text": f"{lead}{part}{state}，随即停机检查。"}
            head, tail = (
                {"name": part, "pos": [len(lead), middle]},
                {"name": state, "pos": [middle, end]},
            )
            triples = {"spo_list": [{"h": head, "t": tail, "relation": "部件故障"}]}
            for record in [line | triples | {"annotator": name} for name in people] or [line]:
                file.write(json.dumps(record, ensure_ascii=False) + "\n")
    return path


def _by_command(size: int, kind: str) -> tuple[object, ...]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        site = Site(home)
        site.run("create_project", "p", "--ontology", "fault")
        source, target = _write(home / "in.jsonl", size, _KINDS[kind]), home / "out.jsonl"
        exporting = ("export", "p", "--format", "jsonl", "--output", target)
        start = min(_measured(site, *exporting) for _ in range(2))
        imported = _measured(site, "import_data", "p", source)
        exported = _measured(site, *exporting)
        _check(target, size, kind)
    each = round((imported.cpu - start.cpu) / size * 1e6)
    return (
        *(f"{size:,}", kind, imported.seconds - start.seconds, each, imported.megabytes),
        *(exported.seconds - start.seconds, exported.megabytes, start.seconds),
    )


class _Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: int  # resident, at the peak


def _measured(site: Site, *arguments: object) -> _Cost:
    started = time.perf_counter()
    command = [*MANAGE, *map(str, arguments)]
    with subprocess.Popen(command, env=site.environment, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{arguments[0]} failed.")
    seconds = time.perf_counter() - started
    return _Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def _check(exported: Path, size: int, kind: str) -> None:
    """Two annotations that agree come out with their answer."""
    expected = size * (3 if len(_KINDS[kind]) == 2 else 1)
    with exported.open("rb") as file:
        found = sum(b"spo_list" in line or not _KINDS[kind] for line in file)
    if found != expected:
        raise SystemExit(f"{found} records were exported, not {expected}.")


def _on_pages() -> Iterator[tuple[object, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        site = Site(home)
        slugs = {kind: [f"p{k}-{n}" for n in range(_ROUNDS)] for k, kind in enumerate(_KINDS)}
        links = []
        for slug in (slug for own in slugs.values() for slug in own):
            site.run("create_project", slug, "--ontology", "fault")
            links.append(site.add_member(slug, "manager", "manager"))
        with site.serving() as server, chromium() as browser:
            page = new_page(browser, server.address)
            choose_password(page, links[-1])
            for kind, people in _KINDS.items():
                source = _write(home / "in.jsonl", ON_THE_PAGES, people)
                rounds = [_round(page, home, slug, source, kind) for slug in slugs[kind]]
                yield kind, *map(statistics.median, zip(*rounds, strict=True))


def _round(page: Page, home: Path, slug: str, source: Path, kind: str) -> tuple[float, ...]:
    page.goto(f"/p/{slug}/imports/")
    cookies = "; ".join(f"{cookie['name']}={cookie['value']}" for cookie in page.context.cookies())
    request = Request(urljoin(page.url, f"/p/{slug}/export/jsonl/"), headers={"Cookie": cookies})
    chosen = time.perf_counter()
    page.get_by_label("Choose files").set_input_files(source)
    page.wait_for_selector("#start")
    started = time.perf_counter()
    page.click("#start")
    page.wait_for_selector("[data-import][data-state=done]", timeout=120_000)
    shown = time.perf_counter()
    with urlopen(request) as response:
        content = response.read()
    exported = time.perf_counter()
    (home / "out.jsonl").write_bytes(content)
    _check(home / "out.jsonl", ON_THE_PAGES, kind)
    query = """
        SELECT (julianday(finished_at) - julianday(started_at)) * 86400 FROM annotator_job
        WHERE kind = 'import' ORDER BY id DESC
    """
    with closing(connect(home / "db.sqlite3")) as database:
        [job] = database.execute(query).fetchone()
    return started - chosen, job, shown - started, exported - shown


if __name__ == "__main__":
    main()
