"""Which new passages are kept clean for scoring. A hash of the text decides."""

from annotator.models import Project, Split
from annotator.models.corpus import DIGESTS, digest_of
from annotator.queries.corpus import EVALUATION
from extraction.formats.record import Record
from extraction.text.passages import TARGET_LENGTH

RESERVED_SHARE = 0.25
MOST_RESERVED = 200  # for validation, and as many for test


class Splitter:
    def __init__(self, project: Project, records: list[Record]) -> None:
        undecided = [record for record in records if record.split is None]
        self._room = {
            split: max(MOST_RESERVED - project.passages.filter(split=split).count(), 0)
            for split in EVALUATION
        }
        target = TARGET_LENGTH[project.text_language]
        expected = sum(max(len(r.text) / target, 1) for r in undecided if _is_bare(r))
        # In a large file a smaller share fills the room, and from all of the file.
        self._share = min(RESERVED_SHARE, 2 * max(self._room.values()) / max(expected, 1))
        # Among this many first places of the queue, every fourth passage is a reserved one.
        self.mixed_within = max(round(expected * self._share / RESERVED_SHARE), 1)

        # A record that lost items may come again whole, so it is in the draw too.
        labelled = {digest_of(r.text) for r in undecided if r.complete or r.problems}
        self._validation = set(sorted(labelled)[: len(labelled) // 10])

    def split_of(self, record: Record, source_digest: int, digest: int) -> str:
        if record.split:
            return record.split
        if not _is_bare(record):
            return Split.VALIDATION if source_digest in self._validation else Split.TRAIN
        split = EVALUATION[digest % 2]
        if digest >= self._share * DIGESTS or not self._room[split]:
            return Split.TRAIN
        self._room[split] -= 1
        return split


def _is_bare(record: Record) -> bool:
    labelled = record.complete or (record.labels is not None and record.labels.mentions)
    return not (labelled or record.problems or record.predictions or record.rejected)
