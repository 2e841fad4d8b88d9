"""Small fault reports, and ways to spell their labels."""

import json
from itertools import product

from extraction.types import Mention, Triple

PART, STATE, MEASURE = "部件单元", "故障状态", "性能表征"
FAULT, MEASURE_FAULT, PART_OF = "部件故障", "性能故障", "组成"

LEAK = "水泵漏水，轴承磨损。"

PARTS = ["水泵", "轴承", "油管", "阀门", "齿轮", "电机", "风扇", "皮带"]
STATES = ["漏水", "磨损", "断裂", "卡滞", "松动", "过热"]
_WORDINGS = ["检查发现{}{}。", "巡检时{}出现{}。", "经拆解，{}已经{}。"]


def mention(text, name, type_name, nth=0):
    start = -1
    for _ in range(nth + 1):
        start = text.index(name, start + 1)
    return Mention(start, start + len(name), type_name)


def fault(text, part, state):
    return Triple(mention(text, part, PART), FAULT, mention(text, state, STATE))


PUMP, BEARING = fault(LEAK, "水泵", "漏水"), fault(LEAK, "轴承", "磨损")
WRONG = fault(LEAK, "水泵", "磨损")


def spo(text, triple, **more):
    def span(found):
        return {"name": found.name_in(text), "type": found.type, "pos": list(found[:2])}

    return {"h": span(triple.head), "t": span(triple.tail), "relation": triple.relation, **more}


def record(text, *triples, **more):
    return {"text": text, "spo_list": [spo(text, triple) for triple in triples], **more}


def reports():
    """144 different labelled records, in an order that mixes parts and states."""
    found = []
    for wording, part, state in product(_WORDINGS, PARTS, STATES):
        text = wording.format(part, state)
        found.append(record(text, fault(text, part, state)))
    return [found[i * 37 % len(found)] for i in range(len(found))]


def json_lines(*records):
    return "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in records).encode()
