import hashlib
from functools import cached_property

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.projects import Project
from extraction.types import Labels
from ontology.labels import unpack

DIGESTS = 2**63


def digest_of(text: str) -> int:
    """63 bits of a hash: the text's identity, and its lot in any draw."""
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


class Document(models.Model):
    """One imported file."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="documents")
    name = models.CharField(max_length=255)
    digest = models.BigIntegerField()
    is_table = models.BooleanField(default=False)  # of facts or names; it has no passages
    goes_first = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)


class Assignment(models.Model):
    """A document with assignments is labelled by those people alone."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="assignments")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "user"], name="one_assignment")]


class Split(models.TextChoices):
    TRAIN = "train", _("Training")
    VALIDATION = "validation", _("Validation")
    TEST = "test", _("Test")


class Passage(models.Model):
    """A slice of a source: a record's text, or a section of a text file. The slices tile it."""

    class State(models.TextChoices):
        # Others' annotations are shown only once a passage is disputed or settled, and neither
        # ever becomes open again. That is what keeps labelling blind.
        OPEN = "open"
        IN_REVIEW = "in_review"
        DISPUTED = "disputed"
        SETTLED = "settled"

    UNDECIDED = (State.OPEN, State.IN_REVIEW)  # neither disputed nor settled

    class Origin(models.TextChoices):
        AGREEMENT = "agreement"
        ADJUDICATION = "adjudication"
        IMPORT = "import"
        REVIEW = "review"  # its triples are its accepted verdicts, and the answer has only the rest

    project = models.ForeignKey(Project, models.CASCADE, related_name="passages", db_index=False)
    document = models.ForeignKey(Document, models.CASCADE, related_name="passages")
    text = models.TextField()
    digest = models.BigIntegerField()
    source_digest = models.BigIntegerField()
    offset = models.PositiveIntegerField()  # of this text in its source
    record_id = models.TextField(blank=True)
    line = models.PositiveIntegerField()
    page = models.PositiveIntegerField(default=0)  # 0 where the file has no pages
    heading = models.TextField(blank=True)
    split = models.CharField(max_length=10, choices=Split, default=Split.TRAIN)

    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    revision = models.PositiveIntegerField(
        default=0
    )  # counts changes to what a reviewer decides on
    free_seats = models.PositiveSmallIntegerField()
    # A user's id, or 0 if nobody is seated. With it, the queue's index alone skips all that one
    # person has got ahead by.
    last_seated = models.BigIntegerField(default=0)
    deferred = models.BooleanField(default=True)  # false in a document that goes first
    rank = models.BigIntegerField()
    held_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+", db_index=False)
    held_until = models.DateTimeField(null=True)

    answer = models.JSONField(null=True)  # packed labels; kept while a reopened passage waits
    complete = models.BooleanField(default=False)
    # Of the ontology, for which it is complete.
    edition = models.IntegerField(db_default=0, default=0)
    answer_origin = models.CharField(max_length=12, choices=Origin, blank=True)
    settled_by = models.ForeignKey(
        User, models.PROTECT, null=True, related_name="+", db_index=False
    )
    waiting = models.PositiveIntegerField(default=0)  # unjudged triples; a trigger keeps it

    # The number of the last version of each model that read this passage.
    joint_read = models.PositiveIntegerField(default=0)
    bag_read = models.PositiveIntegerField(default=0)
    doubt = models.FloatField(default=0)  # how many errors the joint extractor expects of itself
    priority = models.SmallIntegerField(default=0)  # in labelling, lowest first; from the doubt

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "source_digest", "offset"], name="one_copy_of_a_source"
            ),
            models.CheckConstraint(
                condition=~Q(state="settled") | Q(answer__isnull=False), name="settled_has_answer"
            ),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="passage_by_age"),
            models.Index(fields=["project", "digest"], name="passage_by_text"),
            models.Index(fields=["project", "split", "state"], name="passage_by_split"),
            models.Index(
                fields=[
                    "project",
                    "state",
                    "deferred",
                    "free_seats",
                    "priority",
                    "rank",
                    "last_seated",
                ],
                name="passage_queue",
            ),
            models.Index(
                fields=["project", "state", "rank"],
                condition=Q(state="disputed"),
                name="passage_in_dispute",
            ),
            models.Index(
                fields=["project", "answer_origin"],
                condition=Q(answer_origin="adjudication"),
                name="passage_adjudicated",
            ),
            models.Index(
                fields=["held_by"], condition=Q(held_by__isnull=False), name="passage_held"
            ),
        ]

    @cached_property
    def file_name(self) -> str:
        """A query may select it along with the row."""
        return self.document.name

    @property
    def line_counts(self) -> str:
        """What `line` is the number of."""
        suffix = self.file_name.rpartition(".")[2].lower()
        return "row" if suffix.startswith("xls") else "paragraph" if suffix == "docx" else "line"

    @property
    def is_for_evaluation(self) -> bool:
        return self.split != Split.TRAIN

    def answer_labels(self, project: Project) -> Labels:
        return unpack(self.answer, project.catalogue)
