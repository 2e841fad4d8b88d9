from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from annotator.models.jobs import Job
from annotator.models.projects import Project


class ModelKind(models.TextChoices):
    JOINT = "joint", _("Joint extractor")
    BAG = "bag", _("Bag model")


class ModelVersion(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    kind = models.CharField(max_length=5, choices=ModelKind)
    number = models.PositiveIntegerField()
    active = models.BooleanField(default=False)
    preset = models.CharField(max_length=20)
    # A ZIP of the model's folder and snapshot. Empty once the weights have been pruned.
    archive = models.FileField(upload_to="models", blank=True)
    terms = models.JSONField(default=dict)  # "types" and "relations": the id of each name it knows
    snapshot_digest = models.CharField(max_length=64)
    trained_on = models.JSONField()  # counts of passages, triples and rejections
    scores = models.JSONField()  # by split
    errors = models.JSONField(
        default=list
    )  # on validation: [text, triple, score or None if missed]
    losses = models.JSONField(default=list)
    calibration = models.JSONField(null=True)  # slope and intercept
    continued_from = models.PositiveIntegerField(null=True)  # a version's number
    threshold_tuned = models.BooleanField()
    seconds = models.FloatField()
    job = models.OneToOneField(Job, models.SET_NULL, null=True, related_name="version")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "kind", "number"], name="version_numbers"),
            models.UniqueConstraint(
                fields=["project", "kind"], condition=Q(active=True), name="one_active_version"
            ),
        ]
