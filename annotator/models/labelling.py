from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from annotator.models.corpus import Passage
from annotator.models.projects import Project


class Annotation(models.Model):
    """One person's turn at one passage, from the claim on."""

    class State(models.TextChoices):
        CLAIMED = "claimed"
        SUBMITTED = "submitted"
        SKIPPED = "skipped"
        EXPIRED = "expired"  # the seat is free again, but a draft can still be submitted
        LATE = "late"  # submitted when the seat had gone: kept, and not counted

    SEATED = (State.CLAIMED, State.SUBMITTED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="annotations", db_index=False)
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="annotations", db_index=False)
    annotator = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.CLAIMED)
    revision = models.PositiveIntegerField(default=0)
    labels = models.JSONField(null=True)
    first_labels = models.JSONField(null=True)  # agreement is counted on these
    complete = models.BooleanField(default=True)
    # Of the ontology, when the turn began.
    edition = models.IntegerField(db_default=0, default=0)
    assisted = models.BooleanField(default=False)  # suggestions were on the page
    claimed_at = models.DateTimeField(null=True)  # null for imported work
    submitted_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["passage", "annotator"], name="one_turn_a_person"),
            models.CheckConstraint(
                condition=~Q(state="submitted") | Q(labels__isnull=False),
                name="submitted_has_labels",
            ),
        ]
        indexes = [
            models.Index(fields=["project", "state", "submitted_at"], name="annotation_by_state"),
            models.Index(
                fields=["project", "annotator", "submitted_at"], name="annotation_by_person"
            ),
            models.Index(fields=["project", "annotator", "id"], name="annotation_in_order"),
        ]


class Flag(models.Model):
    """An annotator's word to the reviewers: why a passage was skipped, or a doubt about it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="flags")
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="flags")
    author = models.ForeignKey(User, models.PROTECT, related_name="+")
    skipped = models.BooleanField(default=False)
    comment = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    resolved_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")


class AgreementSoFar(models.Model):
    """The sums over the submissions up to a moment, so that only later ones have to be read."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    until = models.DateTimeField()
    basis = models.JSONField()  # if this has changed since, so have the submissions that it read
    sums = models.JSONField()
