"""What the labelling page offers for one key: known entities, and the models' triples."""

from typing import NamedTuple

from django.db.models import Value
from django.db.models.functions import StrIndex

from annotator.models import Passage, Project
from annotator.models.graph import PREFIX_LENGTH
from annotator.queries.graph import in_graph
from annotator.queries.review import candidates
from extraction.text.names import fold_with_origins, splits_a_word
from extraction.types import Mention, Triple

MOST_TRIPLES = 8


class Suggestions(NamedTuple):
    mentions: tuple[Mention, ...] = ()
    triples: tuple[Triple, ...] = ()


def suggestions_for(project: Project, passage: Passage) -> Suggestions:
    if passage.is_for_evaluation or not project.suggestions:
        return Suggestions()
    proposed = candidates(project, passage)[:MOST_TRIPLES]
    return Suggestions(
        known_mentions(project, passage.text), tuple(sorted(found.triple for found in proposed))
    )


def known_mentions(project: Project, text: str) -> tuple[Mention, ...]:
    """The graph's names in the text. The longest wins, and single characters are too common."""
    folded, origins = fold_with_origins(text)
    prefixes = {folded[i : i + PREFIX_LENGTH] for i in range(len(folded) - PREFIX_LENGTH + 1)}
    entities = (
        in_graph(project)
        .filter(prefix__in=prefixes)
        .alias(position=StrIndex(Value(folded), "key"))
        .filter(position__gt=0)
    )
    types = project.catalogue.types.by_id
    found = []
    taken: set[int] = set()
    for key, _, type_id in sorted(entities.values_list("key", "id", "type"), key=_longest_first):
        at = folded.find(key)
        while at >= 0:
            start, end = origins[at], origins[at + len(key) - 1] + 1
            whole_words = not (splits_a_word(text, start) or splits_a_word(text, end))
            if whole_words and taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found.append(Mention(start, end, types[type_id].name))
            at = folded.find(key, at + 1)
    return tuple(sorted(found))


def _longest_first(entity: tuple[str, int, int]) -> tuple[int, int]:
    return (-len(entity[0]), entity[1])
