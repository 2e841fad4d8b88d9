"""Fuzzing: a damaged file is imported in part or refused with a reason, and never crashes.

FUZZ_ROUNDS sets how many mutants of each sample are tried, and FUZZ_SEED which.
"""

import io
import json
import os
import random
import zipfile
from pathlib import Path

import pytest
from django.db import transaction

from annotator.actions.base import RefusedError
from annotator.actions.exports import export
from annotator.actions.imports.files import ImportOptions
from annotator.actions.imports.previews import preview
from tests.cast import bring
from tests.documents import PUMP_RESULTS, PUMP_STANDOFF, label_studio, pdf, word, workbook, zipped
from tests.texts import BEARING, FAULT, LEAK, PART, PUMP, STATE, json_lines, record, spo

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "40"))
ODD_VALUES = [
    *(None, True, -1, 0, 3, 2**70, 1.5, float("nan"), [], {}, [[]], [0, 1], [3, 1], {"a": 1}),
    *("", " ", "NA", "%(x)s", "a`b", "\0", "\ud800", "𠮷" * 300, "7", [""], ["a", None]),
]
ODD_BYTES = [
    b'"',
    b"\n",
    b"\r",
    b"\t",
    b",",
    b";",
    b"\0",
    b"\xff",
    b"9" * 30,
    b"-",
    b"<",
    b"*",
    b"#",
]


def _fill(document):
    document.add_heading("总则")
    document.add_paragraph(LEAK, style="List Number")
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(1, 1)).text = LEAK


def samples():
    ends = [
        {"id": n, "label": m.type, "start_offset": m.start, "end_offset": m.end}
        for n, m in enumerate((PUMP.head, PUMP.tail))
    ]
    links = [{"from_id": 0, "to_id": 1, "type": FAULT}]
    named = {
        "subject": "水泵",
        "subject_type": PART,
        "predicate": FAULT,
        "object": {"@value": "漏水"},
    }
    table = [
        ["头实体", "头实体类型", "关系", "尾实体"],
        ["水泵", PART, FAULT, "漏水"],
        [1, PART, FAULT, 2],
    ]
    guesses = [{"result": PUMP_RESULTS, "score": 0.5}]
    return {
        "records.jsonl": json_lines(
            record(LEAK * 30, PUMP, ID=1, split="test", annotator="li", complete=True),
            {
                "text": LEAK,
                "spo_list": [spo(LEAK, PUMP, score=0.5)],
                "rejected": [spo(LEAK, BEARING)],
            },
        ),
        "doccano.jsonl": json_lines({"text": LEAK + "𠮷", "entities": ends, "relations": links}),
        "opennre.jsonl": json_lines(
            {"token": list(LEAK), **spo(LEAK, PUMP)}, {"text": LEAK, **spo(LEAK, BEARING)}
        ),
        "duie.json": json_lines({"text": LEAK, "spo_list": [named]}),
        "label-studio.json": label_studio(LEAK, PUMP_RESULTS, PUMP_RESULTS, predictions=guesses),
        "brat.zip": zipped(
            {"a.txt": LEAK, "a.ann": f"{PUMP_STANDOFF}T3\t{STATE} 5 6;7 8\t轴\n*\tS T1 T2"}
        ),
        "nested.zip": zipped({"甲/a.txt": LEAK, "b.zip": zipped({"c.md": LEAK})}),
        "facts.csv": "\n".join(",".join(map(str, row)) for row in table).encode(),
        "aliases.tsv": f"名称\t类型\t别名\n水泵\t{PART}\t泵；P1\nP1\t{PART}\t水泵".encode(),
        "texts.csv": f'标题\nid;text\n1;"{LEAK}"'.encode("gbk"),
        "facts.xlsx": workbook(table),
        "facts.xls": (Path(__file__).parents[1] / "extraction/formats/facts.xls").read_bytes(),
        "a.docx": word(_fill),
        "a.pdf": pdf(
            *([(800, "页眉"), (700, LEAK * 3), (680, "a pump-"), (660, "ed")] for _ in "12")
        ),
        "a.md": "# 甲\n\n*乙* <b>a</b> &#0;\n\n1. a\n\n|a|b|\n|-|-|\n|c|d|\n```\nx\n```".encode(),
        "a.txt": f"# 甲\n“{LEAK}”（a. B）\n{LEAK * 40}".encode("utf-16"),
    }


def with_other_bytes(content, chance):
    for _ in range(chance.randint(1, 3)):
        at = chance.randrange(len(content) + 1)
        new = chance.choice([*ODD_BYTES, b"", chance.randbytes(2), content[at // 2 :][:20]])
        content = content[:at] + new + content[at + chance.choice([0, len(new), len(new), 9]) :]
    return content


def with_another_value(value, chance):
    if not (value and isinstance(value, dict | list)) or chance.random() < 0.15:
        return chance.choice(ODD_VALUES)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if chance.random() < 0.15:
        del value[key]
    else:
        value[key] = with_another_value(value[key], chance)
    return value


def mutant(name, content, chance):
    """Most keep the container sound, so that the damage reaches the reader."""
    if chance.random() < 0.75:
        if ".json" in name:
            lines = with_another_value([json.loads(line) for line in content.splitlines()], chance)
            return json.dumps(lines).encode()
        if content.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(content))
            files = {member: archive.read(member) for member in archive.namelist()}
            chosen = chance.choice(
                [m for m in files if "/" not in m or "sheet1" in m or "d/document" in m]
            )
            return zipped(files | {chosen: with_other_bytes(files[chosen], chance)})
    return with_other_bytes(content, chance)


@pytest.mark.slow
@pytest.mark.parametrize("name", samples())
def test_damage_ends_in_a_clear_error_or_a_report(project, name):
    content, outcomes = samples()[name], set()
    chance = random.Random(name + os.environ.get("FUZZ_SEED", ""))
    for number in range(ROUNDS):
        damaged = mutant(name, content, chance) if number else content
        with transaction.atomic():
            preview(project, io.BytesIO(damaged), name, ImportOptions())
            try:
                bring(project, name, damaged, split=None, extend_ontology=bool(number % 2))
                outcomes.add("read")
                assert all(map(json.loads, b"".join(export(project, None, "jsonl")).splitlines()))
            except RefusedError:
                outcomes.add("refused")
                assert not project.documents.exists()
            transaction.set_rollback(True)
        project.ontology.refresh_from_db()
    assert outcomes == {"read", "refused"}
