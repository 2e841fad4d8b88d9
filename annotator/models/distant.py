from functools import cached_property

import msgspec
from django.db import models

from annotator.models.projects import Project
from extraction.distant.figures import Summary


class DistantRun(models.Model):
    """A project's latest distant labelling."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    figures = models.JSONField()
    memory = models.FileField(upload_to="distant")  # saves time, and may be lost
    started_at = models.DateTimeField()

    @cached_property
    def summary(self) -> Summary:
        return msgspec.convert(self.figures, Summary)


class ExcludedName(models.Model):
    """Distant labelling does not look for it. Its facts stay in the graph."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="excluded_names")
    name = models.TextField()
    key = models.TextField()  # the folded name

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "key"], name="one_exclusion")]
