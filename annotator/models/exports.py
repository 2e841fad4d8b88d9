from django.db import models

from annotator.models.projects import Project


class Download(models.Model):
    """The distant set for OpenNRE. It takes too long to make while a request waits."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    file = models.FileField(upload_to="downloads")
    started_at = models.DateTimeField()
