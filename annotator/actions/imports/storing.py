"""Records become passages, or find the passages that already hold their text."""

from functools import cached_property

from django.contrib.auth.models import User

from annotator.actions.graph.evidence import Support, add_evidence
from annotator.actions.imports.attaching import attach
from annotator.actions.imports.cutting import Source
from annotator.actions.imports.report import ImportReport
from annotator.actions.imports.slicing import slices
from annotator.actions.imports.splits import Splitter
from annotator.models import Document, Passage, Project, Split
from annotator.models.corpus import digest_of
from extraction.formats.record import Record
from extraction.text.sentences import Span
from ontology.labels import pack

_PLACES_A_DOCUMENT = 2**32


class Storing:
    """One file's import. `store` runs inside `writing`, once for each batch."""

    def __init__(
        self,
        project: Project,
        user: User | None,
        name: str,
        records: list[Record],
        annotators: dict[str, User],
        report: ImportReport,
    ) -> None:
        self.records, self.report = records, report
        self._project, self._user, self._name = project, user, name
        self._annotators = annotators
        self._splitter = Splitter(project, records)

    def store(self, sources: list[Source]) -> None:
        digests = [digest_of(source.record.text) for source in sources]
        known = self._known(digests)
        new: list[Passage] = []
        supports: list[Support] = []
        to_attach: list[tuple[Record, Passage, Record]] = []
        for (record, spans), digest in zip(sources, digests, strict=True):
            is_new = digest not in known
            if is_new:
                known[digest] = self._cut(record, digest, spans)
                new += known[digest]
            else:
                self.report.known_texts += 1
            parts = slices(record, [passage.text for passage in known[digest]])
            for passage, part in zip(known[digest], parts, strict=True):
                if is_new and not part.annotator and not (part.rejected or part.predictions):
                    supports += self._settle_unsaved(passage, part)
                else:
                    to_attach.append((record, passage, part))
        Passage.objects.bulk_create(new)
        add_evidence(self._project, supports)
        for record, passage, part in to_attach:
            author = self._annotators.get(part.annotator)
            attach(self._project, self._user, passage, part, author, self.report)
            record.problems += part.problems

    def _known(self, digests: list[int]) -> dict[int, list[Passage]]:
        """A text may be there as a whole source, or as one passage of a longer one."""
        stored = self._project.passages
        sources: dict[int, list[Passage]] = {}
        for passage in sorted(stored.filter(source_digest__in=digests), key=lambda p: p.offset):
            sources.setdefault(passage.source_digest, []).append(passage)
        loaded = {passage.pk: passage for source in sources.values() for passage in source}
        for passage in stored.filter(digest__in=set(digests) - set(sources)):
            sources.setdefault(passage.digest, [loaded.get(passage.pk, passage)])
        return sources

    def _cut(self, record: Record, source_digest: int, spans: list[Span]) -> list[Passage]:
        cut = []
        line = record.line
        for start, end in spans:
            text = record.text[start:end]
            digest = digest_of(text)
            split = self._splitter.split_of(record, source_digest, digest)
            place = self.report.passages
            if split != Split.TRAIN:
                place = digest % self._splitter.mixed_within
            cut.append(
                Passage(
                    project_id=self._project.pk,
                    document_id=self._document.pk,
                    text=text,
                    digest=digest,
                    source_digest=source_digest,
                    offset=start,
                    record_id=record.id,
                    line=line,
                    heading=record.heading,
                    split=split,
                    free_seats=self._project.annotators,
                    deferred=not self._document.goes_first,
                    rank=self._document.pk * _PLACES_A_DOCUMENT + place,
                )
            )
            self.report.passages += 1
            line += text.count("\n") if record.spans_lines else 0
        return cut

    def _settle_unsaved(self, passage: Passage, part: Record) -> list[Support]:
        """Most imports are new labelled text, which is worth storing in bulk."""
        if part.labels is None:
            return []
        passage.state, passage.complete = Passage.State.SETTLED, part.complete
        passage.answer = pack(part.labels, self._project.catalogue)
        passage.answer_origin, passage.settled_by = Passage.Origin.IMPORT, self._user
        self.report.triples += len(part.labels.triples)
        return [Support(passage, triple) for triple in sorted(part.labels.triples)]

    @cached_property
    def _document(self) -> Document:
        digest = digest_of("\0".join(record.text for record in self.records))
        return self._project.documents.get_or_create(name=self._name[-255:], digest=digest)[0]
