from datetime import timedelta

from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from annotator.models.projects import Project
from extraction.types import Stage

HEARTBEAT = timedelta(seconds=5)
PRESUMED_DEAD_AFTER = timedelta(seconds=45)

_STAGES: dict[Stage, object] = {
    "waiting": _("Waiting for the GPU"),
    "copying": _("Copying"),
    "reading": _("Reading the file"),
    "storing": _("Storing passages"),
    "removing": _("Removing"),
    "counting": _("Counting"),
    "rewriting": _("Rewriting"),
    "comparing": _("Comparing names"),
    "encoder": _("Fetching and running the encoder"),
    "distant": _("Distant labelling"),
    "vectors": _("Learning word vectors"),
    "training": _("Learning"),
    "scoring": _("Scoring"),
    "predicting": _("Predicting"),
}


def stage_label(stage: Stage) -> str:
    return str(_STAGES[stage])


class Queue(models.TextChoices):
    """Apart, so that an import never waits behind a training."""

    SHORT = "short", _("Imports and distant labelling")
    MODELS = "models", _("Training and prediction")


class Job(models.Model):
    """The truth about a piece of background work. The broker only says "look at this row"."""

    class Kind(models.TextChoices):
        IMPORT = "import", _("Import")
        REMOVE = "remove", _("Remove a document")
        PURGE = "purge", _("Remove a deleted project")
        RESEAT = "reseat", _("Apply the new number of annotators")
        DISTANT = "distant", _("Distant labelling")
        DOWNLOAD = "download", _("Prepare the download for OpenNRE")
        TRAIN_BAG = "train_bag", _("Train the bag model")
        TRAIN_JOINT = "train_joint", _("Train the joint extractor")
        PREDICT = "predict", _("Find more proposals")
        SECOND_LOOK = "second_look", _("Look for doubtful labels")
        REFILE = "refile", _("Move facts after an edit of entities")
        DUPLICATES = "duplicates", _("Look for duplicates")
        SURVEY = "survey", _("Count what an ontology edit affects")
        MIGRATE = "migrate", _("Carry work over to the edited ontology")
        TRY = "try", _("Try a sentence")

    class State(models.TextChoices):
        QUEUED = "queued", _("Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    MODEL_KINDS = (Kind.TRAIN_BAG, Kind.TRAIN_JOINT, Kind.PREDICT, Kind.SECOND_LOOK)
    CATCHING_UP = (Kind.REFILE, Kind.MIGRATE)  # with an edit that is saved
    TRAININGS = (Kind.TRAIN_BAG, Kind.TRAIN_JOINT)
    MUST_FINISH = (Kind.PURGE, Kind.RESEAT, *CATCHING_UP)  # not cancelled, and tried again
    UNFINISHED = (State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=20, choices=Kind)
    queue = models.CharField(max_length=10, choices=Queue)
    options = models.JSONField(default=dict)
    upload = models.FileField(upload_to="uploads", blank=True)
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    language = models.CharField(max_length=10)  # of whoever started it

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    worker = models.CharField(max_length=300, blank=True)
    stage = models.CharField(max_length=20, choices=_STAGES, blank=True)
    progress = models.FloatField(default=0)
    losses = models.JSONField(default=list)  # a training's curve so far
    found = models.JSONField(default=list)  # by a tried sentence, a survey, or a comparison
    outcome = models.JSONField(default=dict)  # how it ended, in each language of the interface

    created_at = models.DateTimeField(auto_now_add=True)
    touched_at = models.DateTimeField()  # last sent, or last heard of while running
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=Q(state__in=["queued", "running"], queue="models") & ~Q(kind="try"),
                name="one_model_job_of_a_kind",
            )
        ]

    @classmethod
    def queue_for(cls, kind: str) -> Queue:
        return Queue.MODELS if kind in (*cls.MODEL_KINDS, cls.Kind.TRY) else Queue.SHORT

    @property
    def unfinished(self) -> bool:
        return self.state in self.UNFINISHED

    @property
    def message(self) -> str:
        return str(self.outcome.get(get_language(), ""))

    @property
    def seconds(self) -> float | None:
        if self.started_at and self.finished_at:
            return (self.finished_at - self.started_at).total_seconds()
        return None


class Chunk(models.Model):
    """A part of a running job that any worker of its queue may do. It goes when the job ends."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="chunks")
    task = models.CharField(max_length=30)
    question = models.BinaryField()
    answer = models.BinaryField(null=True)
    worker = models.CharField(max_length=300, blank=True)


class Worker(models.Model):
    CPU = "CPU"

    name = models.CharField(max_length=300, unique=True)
    queue = models.CharField(max_length=10, choices=Queue)
    device = models.CharField(max_length=200)  # CPU, or a GPU's name
    seen_at = models.DateTimeField()  # by the database's clock, as machines' own differ
