"""One tool's column. Whatever is timed is read back afterwards, and has to be right."""

import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import median
from urllib.parse import urlsplit

from playwright.sync_api import Page

from benchmarks.peers.browsing import Hands, browsing
from benchmarks.peers.sentences import Sentence
from benchmarks.peers.tool import Tool, find

LARGER = 5  # times as many sentences, for the second figure of the server's CPU
Figures = Iterator[tuple[str, float]]

_IMPORTS, _VISITS, _WARM_UP = 3, 7, 3
_SCRIPTS = """usable.then((then) => performance.getEntriesByType("resource")
  .filter(({ name, startTime }) => startTime < then && /\\.m?js(\\?|$)/.test(name))
  .map(({ name }) => name))"""


def measure(tool: Tool, every: Sequence[Sentence], size: int) -> Figures:
    sentences = every[:size]
    _import(tool, sentences[:10], labelled=True)  # its first one loads code
    plain = [_import(tool, sentences, labelled=False) for _ in range(_IMPORTS)]
    yield f"Import {size:,} texts (s)", median(seconds for _, seconds in plain)

    project, done = plain[-1][0], list[Sentence]()
    rounds = min(size // 25, 100)
    yield from _in_the_browser(tool, project, sentences, max(rounds // 6, 2), done)
    steps = tool.label_by_api(project, every)
    yield "Server CPU for submit and next, by the API (ms)", _cpu(tool, steps, rounds, done)
    tool.import_file(project, tool.file_of(every[size:], labelled=False))
    _check(tool, "the larger import", [tool.count(project)], [len(every)])
    yield f"The same at {len(every):,} (ms)", _cpu(tool, steps, rounds, done)
    _check(tool, "labelling", tool.annotations_in(tool.export(project)), done)

    project, seconds = _import(tool, sentences, labelled=True)
    _check(tool, "the labelled import", tool.annotations_in(tool.export(project)), sentences)
    yield f"Import {size:,} with their labels (s)", seconds

    project = tool.annotated_twice(sentences)
    started = time.perf_counter()
    exported = tool.export(project)
    seconds = time.perf_counter() - started
    _check(tool, "the export", tool.annotations_in(exported), [*sentences, *sentences])
    yield f"Export {size:,} with two annotations each (s)", seconds


def _import(tool: Tool, sentences: Sequence[Sentence], *, labelled: bool) -> tuple[str, float]:
    project, content = tool.new_project(), tool.file_of(sentences, labelled=labelled)
    started = time.perf_counter()
    tool.import_file(project, content)
    seconds = time.perf_counter() - started
    _check(tool, "an import", [tool.count(project)], [len(sentences)])
    return project, seconds


def _in_the_browser(
    tool: Tool, project: str, sentences: Sequence[Sentence], rounds: int, done: list[Sentence]
) -> Figures:
    watched = {
        "textSelector": tool.text_selector,
        "savedSelector": tool.saved_selector,
        "submitKey": tool.submit_key,
    }
    with browsing(tool.address, tool.home / "browser", watched) as page:
        path = tool.sign_in(page, project)
        _visit(page, path)
        scripts = {urlsplit(address).path for address in page.evaluate(_SCRIPTS)}
        size = sum(len(tool.send("GET", script).content) for script in scripts)
        yield "JavaScript loaded, uncompressed (kB)", size / 1000
        visits = [_visit(page, path) for _ in range(_VISITS)]
        yield "Labelling page usable, on later visits (ms)", median(visits)

        tool.get_ready(page)
        for _ in range(_WARM_UP):
            _label(tool, page, sentences, done)
        before = tool.cpu_seconds()
        results = [_label(tool, page, sentences, done) for _ in range(rounds)]
        spent = tool.cpu_seconds() - before
    actions, shown, saved = map(median, zip(*results, strict=True))
    yield "Actions to label one typed triple and move on", actions
    yield "Submit until the next text shows (ms)", shown
    yield "Until it is also known to be saved (ms)", saved
    yield "Server CPU for submit and next, by the page (ms)", 1000 * spent / rounds


def _visit(page: Page, path: str) -> float:
    page.goto(path)
    page.wait_for_function("textShown()", polling=250)
    page.wait_for_load_state("networkidle")
    return float(page.evaluate("usable"))


def _label(
    tool: Tool, page: Page, sentences: Sequence[Sentence], done: list[Sentence]
) -> tuple[float, ...]:
    hands, before = Hands(page), page.evaluate("textShown()")
    done.append(find(sentences, before))
    tool.label(hands, done[-1])
    page.wait_for_function("text => (textShown() ?? text) !== text", arg=before, polling=250)
    waited = page.evaluate("waited")
    hands.read()
    return hands.actions, *waited


def _cpu(tool: Tool, steps: Iterator[Sentence], rounds: int, done: list[Sentence]) -> float:
    done += islice(steps, _WARM_UP)
    before = tool.cpu_seconds()
    done += islice(steps, rounds)
    return 1000 * (tool.cpu_seconds() - before) / rounds


def _check(tool: Tool, what: str, found: Iterable[object], expected: Iterable[object]) -> None:
    has, wanted = Counter(found), Counter(expected)
    if has != wanted:
        extra, missing = (list(islice(some, 2)) for some in (has - wanted, wanted - has))
        raise SystemExit(f"After {what}, {tool.name} has {extra} and lacks {missing}.")
