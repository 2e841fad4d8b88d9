"""Made-up fault reports, in any number, whose triples a pattern finds."""

import json
import random
import re
from collections.abc import Iterator
from itertools import product

_SIDES = ("左", "右", "前", "后", "主", "副", "上", "下")
_THINGS = ("水泵", "轴承", "阀门", "电机", "齿轮", "油管", "皮带", "风扇", "喷嘴", "滤芯")
_STATES = ("漏油", "磨损", "卡滞", "过热", "断裂", "松动", "异响", "堵塞")
_FILLERS = (
    "值班人员随即停机，并向车间报告了情况。",
    "维修班按照规程做了处理，试车之后恢复生产。",
    "上一次保养是在三个月以前，当时的记录没有异常。",
    "所需的备件已经订购，预计下周可以送到现场。",
    "技术科建议缩短巡检的间隔，并且继续观察。",
)
_PARTS = ["".join(part) for part in product(_SIDES, _THINGS)]
_FAULT = re.compile(f"({'|'.join(_PARTS)})({'|'.join(_STATES)})")

Span = tuple[int, int]


def text(number: int) -> str:
    """One passage of about 110 characters, with two faults."""
    chance = random.Random(number)
    faults = [f"发现{part}{chance.choice(_STATES)}。" for part in chance.sample(_PARTS, 2)]
    sentences = [*faults, *chance.sample(_FILLERS, 4)]
    chance.shuffle(sentences)
    return f"第{number}号记录：{''.join(sentences)}"


def faults(passage: str) -> list[tuple[Span, Span]]:
    return [(match.span(1), match.span(2)) for match in _FAULT.finditer(passage)]


def json_lines(numbers: range, *, labelled: bool = False) -> bytes:
    return "".join(_lines(numbers, labelled)).encode()


def _lines(numbers: range, labelled: bool) -> Iterator[str]:
    for passage in map(text, numbers):
        record: dict[str, object] = {"text": passage}
        if labelled:
            ends = [[{"name": passage[a:z], "pos": [a, z]} for a, z in f] for f in faults(passage)]
            record["spo_list"] = [{"h": h, "t": t, "relation": "部件故障"} for h, t in ends]
        yield json.dumps(record, ensure_ascii=False) + "\n"
