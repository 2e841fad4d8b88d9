from django.db import models
from django.db.models import Q

from annotator.models.corpus import Document, Passage
from annotator.models.projects import Project
from annotator.models.review import SPANS_HOLD_TEXT, Verdict
from ontology.models import EntityType, RelationType

PREFIX_LENGTH = 2


class Entity(models.Model):
    """A node. It stays when its facts leave, so that its id and name stay too."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="entities", db_index=False)
    uid = models.CharField(max_length=32, unique=True)  # the id in exports
    type = models.ForeignKey(EntityType, models.PROTECT, related_name="+", db_index=False)
    name = models.TextField()
    key = models.TextField()  # the folded name
    prefix = models.CharField(max_length=PREFIX_LENGTH)  # of the key: finds the names in a text

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "key", "type"], name="one_entity_a_name")
        ]
        indexes = [models.Index(fields=["project", "prefix", "key"], name="entity_by_prefix")]


class Fact(models.Model):
    """An edge. It exists exactly as long as it has evidence."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="facts")
    head = models.ForeignKey(Entity, models.CASCADE, related_name="outgoing", db_index=False)
    relation = models.ForeignKey(RelationType, models.PROTECT, related_name="+", db_index=False)
    tail = models.ForeignKey(Entity, models.CASCADE, related_name="incoming")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["head", "tail", "relation"], name="one_edge_a_fact")
        ]


class Evidence(models.Model):
    """A settled triple; with a verdict, an accepted proposal; or a row of an imported table."""

    fact = models.ForeignKey(Fact, models.CASCADE, related_name="evidence")

    passage = models.ForeignKey(Passage, models.CASCADE, null=True, related_name="evidence")
    head_start = models.PositiveIntegerField(default=0)
    head_end = models.PositiveIntegerField(default=0)
    tail_start = models.PositiveIntegerField(default=0)
    tail_end = models.PositiveIntegerField(default=0)
    verdict = models.ForeignKey(Verdict, models.RESTRICT, null=True, related_name="+")

    table = models.ForeignKey(
        Document, models.RESTRICT, null=True, related_name="rows", db_index=False
    )
    line = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(SPANS_HOLD_TEXT, passage__isnull=False, table=None)
                | Q(passage=None, table__isnull=False),
                name="evidence_is_a_triple_or_a_row",
            ),
            models.UniqueConstraint(
                fields=["table", "fact"], condition=Q(table__isnull=False), name="one_row_a_fact"
            ),
        ]
