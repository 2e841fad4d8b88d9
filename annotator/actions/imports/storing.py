"""Records become passages, or find the passages that already hold their text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from django.contrib.auth.models import User

from annotator.actions.base import writing
from annotator.actions.imports.attaching import Attaching
from annotator.actions.imports.cutting import Source, batches
from annotator.actions.imports.drafts import Draft, Drafts
from annotator.actions.imports.known import Known, known_passages
from annotator.actions.imports.report import Outcome
from annotator.actions.imports.slicing import slices
from annotator.actions.imports.splits import Splitter
from annotator.actions.imports.survey import Survey
from annotator.models import Passage
from extraction.batching import batched
from extraction.formats.record import Record
from ontology import editions

_ATTACHED_A_TRANSACTION = 10


def store_texts(
    outcome: Outcome,
    records: Iterable[Record],
    survey: Survey,
    authors: dict[str, User],
) -> Iterator[None]:
    """Yields before each transaction."""
    project = outcome.project
    drafts, attaching = Drafts(outcome, Splitter(project, survey)), Attaching(outcome)
    ids = {name: author.pk for name, author in authors.items()}
    for batch in batches(project, records, survey):
        yield
        with writing(project):
            outcome.require_document()
            later = _store(outcome, batch, drafts, ids)
            outcome.list_problems(source.record for source in batch)
            outcome.save()
        for some in batched(later, _ATTACHED_A_TRANSACTION):
            yield
            with writing(project):
                outcome.require_document()
                passages = Passage.objects.in_bulk([pk for pk, _ in some])
                for pk, part in some:
                    part.problems = []  # a record's own are listed already
                    if pk in passages:
                        attaching.attach(passages[pk], part, authors.get(part.annotator))
                outcome.list_problems(part for _, part in some)
                outcome.save()


def _store(
    outcome: Outcome, batch: list[Source], drafts: Drafts, authors: dict[str, int]
) -> list[tuple[int, Record]]:
    """Returns what is left to attach, by passage."""
    counts, sources = outcome.counts, [source for source in batch if source.spans]
    project = outcome.project
    edition_without = cache(partial(editions.without, project.ontology_id, project.catalogue))
    known = known_passages(outcome.project, {source.digest for source in sources})
    outcome.note_copies(_found_again(sources, known))
    holders: dict[int, Sequence[Known | Draft]] = {**known}
    later: list[tuple[Known | Draft, Record]] = []
    for source in sources:
        record = source.record
        counts.known_triples += record.repeats
        counts.denials += record.denials
        if source.digest not in holders:
            holders[source.digest] = drafts.cut(source)
            if record.is_bare:
                continue
        elif record.is_bare or source.digest in known:
            counts.known_texts += 1
        passages, author = holders[source.digest], authors.get(record.annotator)
        edition = edition_without(record.unsought)
        for passage, part in zip(passages, slices(record, [p.text for p in passages]), strict=True):
            added: int | None = None
            if isinstance(passage, Draft):
                added = passage.take(part, author, edition)
            elif passage.has(part, author):
                added = 0
            elif passage.is_plain:
                added = drafts.of(passage).take(part, author, edition)
            if added is None:
                later.append((passage, part))
            elif part.labels:
                counts.triples += added
                counts.known_triples += len(part.labels.triples) - added
    drafts.store()
    return [(passage.pk, part) for passage, part in later]


def _found_again(
    sources: list[Source], known: dict[int, Sequence[Known]]
) -> Iterator[tuple[int, int, Record, int]]:
    for source in sources if known else ():
        start = 0
        for passage in known.get(source.digest, ()):
            yield passage.pk, passage.document_id, source.record, start
            start += len(passage.text)
