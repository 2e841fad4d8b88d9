from django.contrib.auth.models import User
from django.db import models

from annotator.models.corpus import Passage
from annotator.models.projects import Project


class Change(models.Model):
    """The append-only log. It holds every version of people's labels."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="changes", db_index=False)
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    action = models.CharField(max_length=30)
    passage = models.ForeignKey(Passage, models.SET_NULL, null=True, related_name="+")
    detail = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "id"], name="change_in_order"),
            models.Index(fields=["project", "action", "created_at"], name="change_by_action"),
        ]
