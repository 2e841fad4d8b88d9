"""Looking for a part of a text."""

from django.db.models import Func, IntegerField, Q, Value
from django.db.models.lookups import GreaterThan


class Position(Func):
    """Of a part in a text, from 1. It is quicker than LIKE, and has no wildcards."""

    function = "instr"
    output_field = IntegerField()

    def as_postgresql(self, compiler, connection):  # type: ignore[no-untyped-def]
        return self.as_sql(compiler, connection, function="strpos")


def holds(field: str, part: str) -> Q:
    return Q(GreaterThan(Position(field, Value(part)), 0))


def holds_all(field: str, words: str) -> Q:
    """In any case. Chinese has none, and is found several times sooner for it."""
    return Q(
        *(
            holds(field, word) if word.lower() == word.upper() else (f"{field}__icontains", word)
            for word in words.split()
        )
    )
