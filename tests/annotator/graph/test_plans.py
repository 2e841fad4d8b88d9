"""SQLite plans without statistics, so its plans here are those for a million facts."""

import re

import pytest
from django.db import connection

from annotator.actions.base import writing
from annotator.actions.graph.merging import add_aliases
from annotator.queries.suggestions import known_mentions
from extraction.types import Entity
from tests.firms import FIRM, SUPPLIES, fact_between, named, state, tabulate

GRAPH = r"FROM \W?annotator_(entity|fact|evidence)|UPDATE \W?annotator_(entity|fact|evidence)"
READS_ALL = (
    r"^SCAN (?!CONSTANT|\d+ CONSTANT|pair|change|subquery|annotator_proposal)"
    r"|(entity|fact|evidence)\w* \(project_id=\?\)"
)


@pytest.mark.skipif(connection.vendor != "sqlite", reason="these are SQLite's plans")
def test_no_edit_and_no_page_of_one_entity_reads_the_whole_graph(project, reviewer):
    statements = {}

    def note(execute, sql, values, many, context):
        if re.search(GRAPH, sql) and 'instr("' not in sql:  # a search does read every name
            statements[sql] = values[0] if many else values
        return execute(sql, values, many, context)

    state(project, ("甲", SUPPLIES, "总厂"), ("乙", SUPPLIES, "总厂"), tag="一号舰")
    hub, first, second = (named(project, name).pk for name in ("总厂", "甲", "乙"))
    fact = fact_between(project, "乙", "总厂").pk
    with connection.execute_wrapper(note):
        tabulate(project, *((f"厂{n}", SUPPLIES, "总厂") for n in range(250)))
        state(project, ("丙", SUPPLIES, "总厂"), name="later.jsonl")
        with writing(project):
            add_aliases(project, [(Entity(f"厂{n}", FIRM), f"别名{n}") for n in range(50)])
        known_mentions(project, "别名1向总厂供货。")
        reviewer.open("find", q="总厂")
        reviewer.open("entity", hub, tag="一号舰", depth=2)
        reviewer.open("facts", entity=hub)
        reviewer.open("path", to=first, **{"from": second})
        reviewer.open("split", hub)
        reviewer.open("fact", fact)
        reviewer.send("retract", fact)
        reviewer.send("rename", first, name="一厂")
        reviewer.send("merge", first, other=second, keep=first, warned="")
        reviewer.send("undo_edit", project.edits.latest("pk").pk)

    with connection.cursor() as cursor:
        scans = [
            (step[-1], sql)
            for sql, values in statements.items()
            for step in cursor.execute(f"EXPLAIN QUERY PLAN {sql}", values).fetchall()
            if re.search(READS_ALL, step[-1])
        ]
    assert len(statements) > 50
    assert scans == []
