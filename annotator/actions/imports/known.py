"""The passages that already hold a batch's texts, and the labels that they have."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from annotator.models import Annotation, Passage, Project
from annotator.models.bulk import chunks
from annotator.models.sql import placeholders, rows
from extraction.formats.record import Record
from extraction.types import Labels
from ontology.labels import Unpacked

_HOLDING = """
    SELECT {0}, "offset", id, text, split, document_id, line, state,
        CAST(answer AS TEXT), complete,
        EXISTS (SELECT 1 FROM annotator_verdict WHERE passage_id = passage.id),
        EXISTS (SELECT 1 FROM annotator_proposal WHERE passage_id = passage.id)
    FROM annotator_passage passage WHERE project_id = %s AND {0} IN ({1})
"""
_TURNS = """
    SELECT passage_id, annotator_id, state, CAST(labels AS TEXT), complete, edition
    FROM annotator_annotation WHERE passage_id IN ({})
"""


class Opinion(NamedTuple):
    labels: Labels
    complete: bool
    edition: int = 0


@dataclass(slots=True)
class Known:
    pk: int
    text: str
    split: str
    document_id: int
    line: int
    is_plain: bool  # open, with nothing on it but submitted annotations
    answer: Opinion | None = None
    opinions: dict[int, Opinion] = field(default_factory=dict)  # by their authors' ids

    def has(self, part: Record, author: int | None) -> bool:
        """Whether it has all that the part says already, as when a file comes a second time."""
        if part.rejected or part.predictions or part.split not in (None, self.split):
            return False
        own = self.opinions.get(author) if author else self.answer
        return part.labels is None or (own is not None and own[:2] == (part.labels, part.complete))


def known_passages(project: Project, digests: Collection[int]) -> dict[int, Sequence[Known]]:
    """A text may be there as a whole source, or as one passage of a longer one."""
    known: dict[int, list[Known]] = {}
    loaded: dict[int, Known] = {}
    unpacked = Unpacked(project.catalogue)
    for column in ("source_digest", "digest"):
        wanted = set(digests) - set(known)
        query = _HOLDING.format(column, placeholders(wanted))
        found = sorted(rows(query, [project.pk, *wanted])) if wanted else []
        for digest, _, pk, text, split, document, line, *standing in found:
            state, answer, complete, is_judged, is_proposed = standing
            if pk not in loaded:
                is_plain = state == Passage.State.OPEN and not (is_judged or is_proposed)
                loaded[pk] = Known(pk, text, split, document, line, is_plain)
                if state == Passage.State.SETTLED and not is_judged:
                    loaded[pk].answer = Opinion(unpacked[answer], bool(complete))
            if column == "source_digest" or digest not in known:
                known.setdefault(digest, []).append(loaded[pk])
    for some in chunks(loaded):
        for pk, author, state, labels, complete, edition in rows(
            _TURNS.format(placeholders(some)), some
        ):
            if state == Annotation.State.SUBMITTED:
                loaded[pk].opinions[author] = Opinion(unpacked[labels], bool(complete), edition)
            else:
                loaded[pk].is_plain = False
    return {**known}
