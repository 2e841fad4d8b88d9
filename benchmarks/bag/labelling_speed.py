"""CPU seconds and peak memory of distant labelling, on random text with three names a sentence.

python -m benchmarks.bag.labelling_speed [--sentences N] [--names N]
"""

import argparse
import random
import resource
import time

from extraction.bag.settings import PRESETS
from extraction.distant.labelling import label
from extraction.types import Entity, Example, Fact, Schema

SCHEMA = Schema(("part", "fault"), {"has": frozenset({("part", "fault")})})
CHARACTERS = [chr(0x4E00 + index) for index in range(3000)]


def gibberish(length: int) -> str:
    return "".join(random.choices(CHARACTERS, k=length))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sentences", type=int, default=1_000_000)
    parser.add_argument("--names", type=int, default=100_000)
    options = parser.parse_args()
    random.seed(0)
    names = [gibberish(4) for _ in range(options.names)]
    facts = [
        Fact(Entity(head, "part"), "has", Entity(tail, "fault"))
        for head, tail in zip(names[::2], names[1::2], strict=False)
    ]
    corpus = [
        Example("".join(gibberish(9) + name for name in random.choices(names, k=3)) + "。")
        for _ in range(options.sentences)
    ]

    started = time.process_time()
    instances = len(label(corpus, facts, SCHEMA, PRESETS["fast"].reach).distant)
    seconds = time.process_time() - started
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024  # kilobytes on Linux
    print(f"{instances:,} instances, {seconds:.1f} CPU seconds, {megabytes:.0f} MB at the peak")


if __name__ == "__main__":
    main()
