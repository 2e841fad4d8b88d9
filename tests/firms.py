"""A small network of firms, for the tests of the graph."""

from annotator.actions.base import writing
from annotator.actions.graph.evidence import add_rows
from annotator.models import Tag
from extraction.types import Entity, Fact, Triple
from tests.cast import load
from tests.texts import mention, record

FIRM, SUPPLIES = "Organization", "Supplies"


def stating(head, relation, tail, text=None):
    text = text or f"{head}与{tail}有{relation}关系。"
    return record(text, Triple(mention(text, head, FIRM), relation, mention(text, tail, FIRM)))


def state(project, *statements, name="reports.jsonl", tag=None):
    """Each is (head, relation, tail), and may have its text as well."""
    load(project, *(stating(*statement) for statement in statements), name=name)
    if tag:
        Tag.objects.create(document=project.documents.get(name=name), name=tag)


def tabulate(project, *statements):
    rows = [
        (n, Fact(Entity(h, FIRM), r, Entity(t, FIRM))) for n, (h, r, t) in enumerate(statements, 2)
    ]
    with writing(project):
        table = project.documents.create(name="known.csv", digest=0, is_table=True)
        add_rows(project, table, rows)


def named(project, name):
    return project.entities.get(spelling=name)


def fact_between(project, head, tail):
    return project.facts.get(head__name=head, tail__name=tail)
