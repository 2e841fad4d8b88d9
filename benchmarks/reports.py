"""What the model benchmarks share: tables in Markdown, plots, and peak memory."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from matplotlib.figure import Figure
from platformdirs import user_cache_path

CACHE = user_cache_path("tripleloom") / "benchmarks"
Line = Sequence[tuple[float, float]]


def peak_megabytes() -> float:
    """Of this process, on Linux. getrusage would count in the peak of its parent."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n")
    for row in chain([header, ["---"] * len(header)], rows):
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
