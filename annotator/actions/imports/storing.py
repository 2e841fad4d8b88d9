"""Records become passages, or find the passages that already hold their text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from django.contrib.auth.models import User

from annotator.actions.base import writing
from annotator.actions.imports.attaching import Attaching
from annotator.actions.imports.cutting import Source, batches
from annotator.actions.imports.new_passages import NewPassage, NewPassages
from annotator.actions.imports.report import Outcome
from annotator.actions.imports.slicing import slices
from annotator.actions.imports.splits import Splitter
from annotator.actions.imports.survey import Survey
from annotator.models import Passage
from annotator.models.sql import placeholders, rows
from extraction.formats.record import Record

_ATTACHED_A_TRANSACTION = 10
_HOLDING = """
    SELECT {0}, "offset", id, text, split, document_id, line, state = 'open'
        AND NOT EXISTS (SELECT 1 FROM annotator_annotation WHERE passage_id = passage.id)
        AND NOT EXISTS (SELECT 1 FROM annotator_verdict WHERE passage_id = passage.id)
        AND NOT EXISTS (SELECT 1 FROM annotator_proposal WHERE passage_id = passage.id)
    FROM annotator_passage passage WHERE project_id = %s AND {0} IN ({1})
"""


class _Stored(NamedTuple):
    pk: int
    text: str
    split: str


def store_texts(
    outcome: Outcome,
    records: Iterable[Record],
    survey: Survey,
    authors: dict[str, User],
) -> Iterator[None]:
    """Yields before each transaction."""
    project = outcome.project
    new, attaching = NewPassages(outcome, Splitter(project, survey)), Attaching(outcome)
    for batch in batches(outcome, records, survey):
        yield
        with writing(project):
            outcome.require_document()
            later = _store(outcome, batch, new, authors)
            outcome.list_problems(source.record for source in batch)
            outcome.save()
        for first in range(0, len(later), _ATTACHED_A_TRANSACTION):
            yield
            some = later[first : first + _ATTACHED_A_TRANSACTION]
            with writing(project):
                outcome.require_document()
                passages = Passage.objects.in_bulk([pk for pk, _ in some])
                for pk, part in some:
                    part.problems = []  # a record's own are listed already
                    if pk in passages:
                        attaching.attach(passages[pk], part, authors.get(part.annotator))
                outcome.list_problems(part for _, part in some)
                outcome.save()
    with writing(project):
        outcome.save()  # an edited file may end in passages that are all here already


def _store(
    outcome: Outcome, batch: list[Source], new: NewPassages, authors: dict[str, User]
) -> list[tuple[int, Record]]:
    """Returns what is left to attach, by passage."""
    counts, sources = outcome.counts, [source for source in batch if source.spans]
    holders: dict[int, Sequence[_Stored | NewPassage]] = {**_known(outcome, sources, new)}
    stored = set(holders)
    later: list[tuple[_Stored | NewPassage, Record]] = []
    for source in sources:
        record = source.record
        counts.known_triples += record.repeats
        counts.denials += record.denials
        if source.digest not in holders:
            holders[source.digest] = new.cut(source)
            if record.is_bare:
                continue
        elif record.is_bare or source.digest in stored:
            counts.known_texts += 1
        passages = holders[source.digest]
        for passage, part in zip(passages, slices(record, [p.text for p in passages]), strict=True):
            if isinstance(passage, _Stored):
                if not part.is_bare or part.split not in (None, passage.split):
                    later.append((passage, part))
            elif (added := passage.take(part, authors.get(part.annotator))) is None:
                later.append((passage, part))
            elif part.labels:
                counts.triples += added
                counts.known_triples += len(part.labels.triples) - added
    new.store()
    return [(passage.pk, part) for passage, part in later]


def _known(
    outcome: Outcome, sources: list[Source], new: NewPassages
) -> dict[int, list[_Stored | NewPassage]]:
    """A text may be there as a whole source, or as one passage of a longer one."""
    known: dict[int, list[_Stored | NewPassage]] = {}
    loaded: dict[int, _Stored | NewPassage] = {}
    for column in ("source_digest", "digest"):
        digests = {source.digest for source in sources} - set(known)
        query = _HOLDING.format(column, placeholders(digests))
        found = sorted(rows(query, [outcome.project.pk, *digests])) if digests else []
        for digest, _, pk, text, split, document, line, is_untouched in found:
            outcome.holders.add(document)
            if pk not in loaded and is_untouched:
                loaded[pk] = new.untouched(pk, text, split, document, line)
            passage = loaded.setdefault(pk, _Stored(pk, text, split))
            if column == "source_digest" or digest not in known:
                known.setdefault(digest, []).append(passage)
    return known
