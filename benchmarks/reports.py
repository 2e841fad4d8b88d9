"""Tables in Markdown, and plots."""

import argparse
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure
from platformdirs import user_cache_path

Line = Sequence[tuple[float, float]]


def add_cache_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cache",
        type=Path,
        default=user_cache_path("tripleloom") / "benchmarks",
        help="for finished trainings and plots; empty it after a change to the models' code",
    )


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        cells = (f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)


def plot(path: Path, x_label: str, y_label: str, lines: Mapping[str, Line]) -> None:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    for number, (name, points) in enumerate(lines.items()):
        style = ("-", "--", "-.", ":")[number % 4] + ("o" if len(points) < 20 else "")
        axes.plot([x for x, _ in points], [y for _, y in points], style, label=name, markersize=4)
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.set_ylim(bottom=0)
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=130)
    print(f"\nPlot: {path}")
