"""Which new passages are kept clean for scoring. A hash of the text decides."""

from annotator.actions.imports.survey import Survey, is_vouched_for
from annotator.models import Project, Split
from annotator.models.corpus import DIGESTS
from annotator.queries.corpus import EVALUATION
from extraction.formats.record import Record

RESERVED_SHARE = 0.25
MOST_RESERVED = 200  # for validation, and as many for test


class Splitter:
    def __init__(self, project: Project, survey: Survey) -> None:
        self._room = {
            split: max(MOST_RESERVED - project.passages.filter(split=split).count(), 0)
            for split in EVALUATION
        }
        expected = survey.unlabelled_passages
        # In a large file a smaller share fills the room, and from all of the file.
        self._share = min(RESERVED_SHARE, 2 * max(self._room.values()) / max(expected, 1))
        # Among this many first places of the queue, every fourth passage is a reserved one.
        self.mixed_within = max(round(expected * self._share / RESERVED_SHARE), 1)
        self._validation_below = survey.validation_below()

    def split_of(self, record: Record, source_digest: int, digest: int) -> str:
        if record.split:
            return record.split
        if not record.is_bare:
            drawn = source_digest < self._validation_below and is_vouched_for(record)
            return Split.VALIDATION if drawn else Split.TRAIN
        split = EVALUATION[digest % 2]
        if digest >= self._share * DIGESTS or not self._room[split]:
            return Split.TRAIN
        self._room[split] -= 1
        return split
