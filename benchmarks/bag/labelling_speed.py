"""CPU seconds and peak memory of distant labelling, on random text with three names a sentence.

python -m benchmarks.bag.labelling_speed [--sentences N] [--names N]
"""

import argparse
import random
import time
from collections.abc import Sequence

from benchmarks.reports import peak_megabytes, table
from extraction.bag.settings import PRESETS
from extraction.distant.labelling import label
from extraction.distant.memory import Memory
from extraction.distant.summary import summarise
from extraction.types import Entity, Example, Fact, Schema

SCHEMA = Schema(("part", "fault"), {"has": frozenset({("part", "fault")})})
CHARACTERS = [chr(0x4E00 + index) for index in range(3000)]


def gibberish(length: int) -> str:
    return "".join(random.choices(CHARACTERS, k=length))


def facts_between(names: Sequence[str]) -> list[Fact]:
    pairs = zip(names[::2], names[1::2], strict=False)
    return [Fact(Entity(head, "part"), "has", Entity(tail, "fault")) for head, tail in pairs]


def sentence(names: Sequence[str], gap: int = 9) -> Example:
    return Example("".join(gibberish(gap) + name for name in names) + "。")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--names", type=int, default=100_000)
    options = parser.parse_args()
    random.seed(0)
    names = [gibberish(4) for _ in range(options.names)]
    facts = facts_between(names)
    corpus = [sentence(random.choices(names, k=3)) for _ in range(options.sentences)]
    rows = []

    def timed(
        title: str, texts: list[Example], known: list[Fact], earlier: Memory | None = None
    ) -> Memory:
        started = time.process_time()
        labelled = label(texts, known, SCHEMA, PRESETS["fast"].reach, earlier=earlier)
        instances = summarise(labelled).instances
        seconds = f"{time.process_time() - started:.1f}"
        megabytes = round(peak_megabytes())
        rows.append([title, len(texts), labelled.memory.matched, instances, seconds, megabytes])
        return labelled.memory

    timed(
        "100 names a sentence",
        [sentence(random.choices(names, k=100), 0) for _ in range(1000)],
        facts,
    )
    timed("One pair throughout", [sentence(names[:2]) for _ in range(50_000)], facts)
    timed("A tenth", corpus[::10], facts)
    memory = timed("All", corpus, facts)
    more = [gibberish(4) for _ in range(100)]
    added = [sentence(random.choices(names + more, k=3)) for _ in range(1000)]
    timed("Again, with more text and names", corpus + added, facts + facts_between(more), memory)
    header = ["", "Sentences", "Read", "Instances", "CPU seconds", "Peak MB so far"]
    table(f"Distant labelling against {options.names:,} names", header, rows)


if __name__ == "__main__":
    main()
