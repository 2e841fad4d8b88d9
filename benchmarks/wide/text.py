"""Any number of passages: made-up companies, a few of them hubs, among clauses of real reports."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from extraction.types import Labels, Mention, Triple

_TRIPLES_A_PASSAGE = 2
_TYPE = "Organization"
_ENDINGS = ("公司", "工厂", "研究所", "")
_WORDINGS = {"Supplies": "供货给", "Owns": "控股", "Cooperates_with": "长期联合"}
_STATEMENT = re.compile(f"，([^，。]+)({'|'.join(_WORDINGS.values())})([^，。]+)，")


def clauses_in(data: Path) -> list[str]:
    lines = (data / "fault" / "unlabelled.jsonl").read_bytes().splitlines()
    found = (re.findall(r"\w{8,24}", json.loads(line)["text"]) for line in lines)
    return sorted({clause for some in found for clause in some})


def passages(count: int, clauses: list[str], seed: int = 0) -> Iterator[str]:
    """Of about 100 characters. Heads are drawn evenly, and tails by Zipf's law."""
    random, verbs = np.random.default_rng(seed), list(_WORDINGS.values())
    letters = random.integers(0x4E00, 0x4E00 + 3000, (count // 2, 9)).tolist()
    names = [
        "".join(map(chr, row[: 3 + n % 7])) + _ENDINGS[n % len(_ENDINGS)]
        for n, row in enumerate(letters)
    ]

    def sentence(draws: list[float]) -> str:
        head, tail = int(len(names) * draws[0]), int(len(names) ** draws[1]) - 1
        before, after = (clauses[int(len(clauses) * draw)] for draw in draws[2:4])
        verb = verbs[int(len(verbs) * draws[4])]
        return f"{before}，{names[head - (head == tail)]}{verb}{names[tail]}，{after}。"

    for _ in range(count):
        yield "".join(map(sentence, random.random((_TRIPLES_A_PASSAGE, 5)).tolist()))


def labels_of(text: str) -> Labels:
    relations = {verb: relation for relation, verb in _WORDINGS.items()}
    return Labels.of(
        Triple(Mention(*found.span(1), _TYPE), relations[found[2]], Mention(*found.span(3), _TYPE))
        for found in _STATEMENT.finditer(text)
    )
