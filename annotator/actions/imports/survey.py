"""A first pass over a file: whether all of it can be read, and what storing needs to know ahead."""

import hashlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator

from annotator.actions.imports.options import ImportOptions
from annotator.models.corpus import digest_of
from extraction.formats.reading import Reading
from extraction.formats.record import Record
from extraction.text.passages import TARGET_LENGTH, fits_one_passage
from extraction.text.sentences import Span
from extraction.types import Language, Progress, no_progress
from ontology.matching import Usage

WIDEST_TRIPLE = 2000  # characters; a passage is not stretched further for one triple
_MOST_KEPT = 60_000_000  # roughly bytes. A file that takes more is read a second time.


class Survey:
    def __init__(
        self, reading: Reading, language: Language, options: ImportOptions, person: str = ""
    ) -> None:
        """`person` is whose file it is, by its name."""
        self._reading, self._language, self._options = reading, language, options
        self._person = person
        self.size = 0  # in records
        self.usage = Usage()
        self.named: dict[str, int] = {}  # the annotators in it, each with their first line
        self.unlabelled_passages = 0.0  # about as many
        self._hash = hashlib.blake2b(digest_size=8)
        self._vouched = array("q")  # the digests of complete texts
        self._marked = array("q")  # digest, start and end of each label in a long text
        self._long: set[int] = set()
        self._recurring: set[int] = set()
        self._kept: list[Record] | None = []

    def take(self, records: Iterable[Record], progress: Progress = no_progress) -> None:
        room = _MOST_KEPT
        for record in records:
            self._note(record)
            if self._kept is not None:
                self._kept.append(record)
                room -= 500 + 4 * len(record.text) + 400 * len(record.problems)
                room -= 600 * len(record.labels.mentions) if record.labels else 0
                self._kept = self._kept if room > 0 else None
            if not self.size % 500:
                progress("reading", self._reading.share_read)
            self.size += 1

    @property
    def digest(self) -> int:
        return int.from_bytes(self._hash.digest()) >> 1

    @property
    def people(self) -> dict[str, int]:
        """Those whose annotations the labels become. With nobody, they are settled answers."""
        options = self._options
        if options.annotator or options.settled or options.text_only:
            return {options.annotator: 0} if options.annotator else {}
        if self._person and self.usage.types and len(self.named) < 2:
            return (
                self.named if self.named and not options.annotator_per_file else {self._person: 0}
            )
        # Label Studio names its annotator even where there is only one.
        alone = self._reading.format == "label-studio" and len(self.named) == 1
        return {} if alone else self.named

    def validation_below(self) -> int:
        """The digests below it are a tenth of the complete texts."""
        digests = sorted(set(self._vouched))
        return digests[len(digests) // 10] if digests and self._vouches else 0

    def spans_by_recurring_text(self) -> dict[int, list[Span]]:
        """Several records may label one text, and it is cut once for all of them."""
        found: defaultdict[int, list[Span]] = defaultdict(list)
        numbers = iter(self._marked if self._recurring else ())
        for digest, start, end in zip(numbers, numbers, numbers, strict=True):
            if digest in self._recurring:
                found[digest].append((start, end))
        return found

    def records(self) -> Iterator[Record]:
        """Again, with what holds for the whole file applied to each."""
        people, split, vouches = self.people, self._options.split, self._vouches
        is_one_for_all = self._options.annotator or (self._person and len(people) == 1)
        only = next(iter(people)) if is_one_for_all and people else ""
        for record in self._reading.records() if self._kept is None else self._kept:
            record.split = split or record.split
            record.annotator = only or (record.annotator if people else "")
            if not vouches:
                record.complete, record.gaps = False, None
            yield record

    @property
    def _vouches(self) -> bool:
        """These tools' files do not say whether anyone was asked for relations."""
        return bool(self.usage.shapes) or self._reading.format not in ("label-studio", "brat")

    def _note(self, record: Record) -> None:
        self._hash.update(record.text.encode() + b"\0")
        if record.is_bare:
            if not (record.split or record.is_table_row):
                self.unlabelled_passages += max(len(record.text) / TARGET_LENGTH[self._language], 1)
            return
        self.usage.count(record)
        if record.annotator:
            self.named.setdefault(record.annotator, record.line)
        if record.is_table_row:
            self._hash.update(repr((sorted(record.all_triples()), record.aliases)).encode())
            return
        digest = digest_of(record.text)
        if is_vouched_for(record) and not record.split:
            self._vouched.append(digest)
        if not fits_one_passage(record.text, self._language):
            (self._recurring if digest in self._long else self._long).add(digest)
            for span in spans_to_keep_whole(record):
                self._marked.extend((digest, *span))


def is_vouched_for(record: Record) -> bool:
    """One that lost items may come again whole, so it counts too."""
    return record.complete or record.gaps is not None


def spans_to_keep_whole(record: Record) -> list[Span]:
    return [span for span in record.marked_spans() if span[1] - span[0] <= WIDEST_TRIPLE]
