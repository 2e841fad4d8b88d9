"""Times the API's lists and the ontology's edits on a small and a large project.

python -m benchmarks.api [--passages 2000 20000]
"""

import argparse
import json
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import requests

from benchmarks.driving import Site
from benchmarks.reports import table

_KINDS = (("部件单元", "部件故障"), ("性能表征", "性能故障"))


def records(count: int) -> Iterator[str]:
    """One triple each, and half as many facts. Half of the heads are of each type."""
    for number in range(count):
        (head_type, relation), name = _KINDS[number % 2], f"部件{number % (count // 2) // 2}"
        head = {"name": name, "type": head_type, "pos": [0, len(name)]}
        tail = {"name": "异常", "type": "故障状态", "pos": [len(name), len(name) + 2]}
        triple = {"h": head, "relation": relation, "t": tail}
        yield json.dumps({"text": f"{name}异常，见第{number}号报告。", "spo_list": [triple]}) + "\n"


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def measure(session: requests.Session, root: str, count: int) -> Iterator[tuple[str, float]]:
    def call(method: str, address: str, **request: Any) -> Any:
        response = session.request(method, root + address, **request)
        response.raise_for_status()
        return response.json()

    lists = {
        "100 passages with labels": "passages/",
        "The last 100 of them": f"passages/?page={count // 100}",
        "100 facts": "facts/",
        "100 entities": "entities/",
    }
    for name, address in lists.items():
        yield name, median(seconds(partial(call, "GET", address)) for _ in range(5))

    document = call("GET", "ontology/")["ontology"]
    put = partial(call, "PUT", "ontology/", json={"ontology": document, "migrate": True})
    part, _state, measured, _tool = document["entity_types"]
    part |= {"name": "Part", "formerly": [part["name"]]}
    yield "Rename a type", seconds(put)
    document["entity_types"].remove(measured)
    part["formerly"].append(measured["name"])
    dry_run = {"ontology": document, "dry_run": True}
    yield "Count what a merge affects", seconds(partial(put, json=dry_run))
    yield "Merge a type that half the passages have", seconds(put)
    document["relations"][0]["pairs"] = []
    yield "Remove a pair that half the passages have", seconds(put)
    assert call("GET", "status/")["settled_triples"] == count // 2


def run(count: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        site, file = Site(Path(folder) / "home"), Path(folder) / "labels.jsonl"
        file.write_text("".join(records(count)))
        site.run("create_project", "large", "--ontology", "fault")
        site.run("import_data", "large", file)
        with site.serving() as server, requests.Session() as session:
            session.headers["Authorization"] = f"Bearer {site.administrators_token()}"
            return dict(measure(session, f"{server.address}/api/projects/large/", count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--passages", type=int, nargs="+", default=[2_000, 20_000])
    sizes = parser.parse_args().passages
    runs = [run(count) for count in sizes]
    header = ["Seconds", *(f"{count:,} passages" for count in sizes)]
    table("The API", header, ([name, *(found[name] for found in runs)] for name in runs[0]))


if __name__ == "__main__":
    main()
