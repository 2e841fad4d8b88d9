"""What the labelling page offers for one key: known entities, and the models' triples."""

from typing import NamedTuple

from django.db import connection

from annotator.models import Passage, Project
from annotator.models.graph import PREFIX_LENGTH
from annotator.models.sql import placeholders, rows
from annotator.queries.review.candidates import candidates
from extraction.text.names import fold_with_origins, splits_a_word
from extraction.types import Mention, Triple

MOST_TRIPLES = 8

# The prefixes let the index find the few candidates.
_KNOWN = """
    SELECT entity.key, entity.type_id FROM annotator_entity entity
    WHERE entity.project_id = %s AND entity.prefix IN ({prefixes})
      AND {contains}(%s, entity.key) > 0
      AND (entity.degree > 0 OR entity.listed OR entity.root_id IS NOT NULL
           OR EXISTS (SELECT 1 FROM annotator_entity WHERE root_id = entity.id))
    ORDER BY length(entity.key) DESC, entity.id
"""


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
    if not prefixes:
        return ()
    contains = "strpos" if connection.vendor == "postgresql" else "instr"
    query = _KNOWN.format(prefixes=placeholders(prefixes), contains=contains)
    entities = rows(query, [project.pk, *prefixes, folded])
    types = project.catalogue.types.by_id
    found = []
    taken: set[int] = set()
    for key, type_id in entities:
        at = folded.find(key)
        while at >= 0:
            start, end = origins[at], origins[at + len(key) - 1] + 1
            whole_words = not (splits_a_word(text, start) or splits_a_word(text, end))
            if whole_words and not types[type_id].retired and taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found.append(Mention(start, end, types[type_id].name))
            at = folded.find(key, at + 1)
    return tuple(sorted(found))
