"""A small world of parts and faults, for the tests of distant labelling and the bag model."""

from extraction.types import Entity, Example, Fact, Labels, Mention, Schema, Triple

SCHEMA = Schema(
    ("part", "fault"),
    {
        "has": frozenset({("part", "fault")}),
        "prevents": frozenset({("part", "fault")}),
        "touches": frozenset({("part", "part")}),
    },
    symmetric=frozenset({"touches"}),
)


def tail_type(relation):
    return "part" if relation == "touches" else "fault"


def fact(head, relation, tail):
    return Fact(Entity(head, "part"), relation, Entity(tail, tail_type(relation)))


def triple(text, head, relation, tail, after=0):
    """Between the first occurrences of the names from `after` on."""

    def mention(name, entity_type):
        start = text.index(name, after)
        return Mention(start, start + len(name), entity_type)

    return Triple(mention(head, "part"), relation, mention(tail, tail_type(relation)))


def labelled(text, *claims, complete=True):
    return Example(text, Labels.of(triple(text, *claim) for claim in claims), complete=complete)


def rejecting(text, *claim):
    return Example(text, rejected=frozenset({triple(text, *claim)}))
