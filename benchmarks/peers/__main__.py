"""Runs Tripleloom, Label Studio and doccano in turn on the same sentences.

    python -m benchmarks.peers DATA_FOLDER [--tool NAME] [--sentences N] [--venvs FOLDER]

Needs Chromium, and redis-server for doccano. The first run installs the peers from PyPI.
"""

import argparse
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.peers.doccano import Doccano
from benchmarks.peers.label_studio import LabelStudio
from benchmarks.peers.measuring import LARGER, measure
from benchmarks.peers.sentences import numbered
from benchmarks.peers.tool import Tool
from benchmarks.peers.tripleloom import Tripleloom
from benchmarks.reports import CACHE, table

TOOLS: dict[str, type[Tool]] = {
    "tripleloom": Tripleloom,
    "label-studio": LabelStudio,
    "doccano": Doccano,
}
_FEWEST = 200


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--tool", action="append", choices=TOOLS, help="only these; repeatable")
    parser.add_argument("--sentences", type=int, default=10_000)
    parser.add_argument("--venvs", type=Path, default=CACHE / "peers", help="for the peers")
    options = parser.parse_args()
    if options.sentences < _FEWEST:
        parser.error(f"It takes at least {_FEWEST} sentences.")
    sentences = numbered(options.data, LARGER * options.sentences)
    kinds = [kind for name, kind in TOOLS.items() if name in (options.tool or TOOLS)]
    rows: defaultdict[str, list[float]] = defaultdict(list)
    for kind in kinds:
        with tempfile.TemporaryDirectory() as home:
            tool = kind(options.venvs, Path(home))
            with tool.running():
                for row, figure in measure(tool, sentences, options.sentences):
                    print(f"{tool.name}: {row}: {_rounded(figure)}", file=sys.stderr)
                    rows[row].append(figure)
    header = ["", *(f"{kind.name} {kind.version}".strip() for kind in kinds)]
    if kinds[0] is Tripleloom and kinds[1:]:
        header.append("Better peer ÷ Tripleloom")
        for figures in rows.values():
            figures.append(min(figures[1:]) / figures[0])
    table("Side by side", header, ([row, *map(_rounded, found)] for row, found in rows.items()))


def _rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


if __name__ == "__main__":
    main()
