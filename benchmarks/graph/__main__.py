from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.driving import Site
from benchmarks.in_process import module_in
from benchmarks.reports import table

parser = ArgumentParser(description="Times the explorer and the exports. It needs no data.")
parser.add_argument("--facts", type=int, nargs="+", default=[10_000, 1_000_000])
parser.add_argument("--formats", nargs="*", default=["csv", "cypher", "neo4j", "turtle"])
parser.add_argument("--home", type=Path, help="keeps the graphs, which take minutes to build")
options = parser.parse_args()

with TemporaryDirectory() as scratch:
    site = Site(options.home or Path(scratch))
    building, timing = (
        module_in(site, f"benchmarks.graph.{name}") for name in ("building", "timing")
    )
    slugs = {facts: f"facts-{facts}" for facts in options.facts}
    for facts, slug in slugs.items():
        building.build(slug, facts)
    table("Graphs", ("Facts", "Entities", "Largest hub"), map(timing.size, slugs.values()))

    times = [timing.pages(slug) for slug in slugs.values()]
    rows = (
        (page, *(round(1000 * s) for column in times for s in column[page])) for page in times[0]
    )
    table(
        "Pages, in ms",
        ("", *(f"{n:,}: {kind}" for n in slugs for kind in ("CPU", "elapsed"))),
        rows,
    )

    runs = (
        (name, facts, *timing.export(slug, name, Path(scratch) / "export.zip"))
        for name in options.formats
        for facts, slug in slugs.items()
    )
    table(
        "Exports",
        ("Format", "Facts", "CPU seconds", "Elapsed", "Facts a CPU second", "Peak MB"),
        ((name, n, *s, round(n / s.cpu), round(peak)) for name, n, s, peak in runs),
    )
