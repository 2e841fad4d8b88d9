from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from annotator.models.corpus import Document, Passage
from annotator.models.projects import Project
from annotator.models.review import SPANS_HOLD_TEXT, Verdict
from ontology.models import EntityType, RelationType

PREFIX_LENGTH = 2


class Entity(models.Model):
    """One name of one type. A merged one is an alias, and stands for its root in the graph.

    It stays when its facts leave, so that its id and name stay too.
    """

    project = models.ForeignKey(Project, models.CASCADE, related_name="entities", db_index=False)
    uid = models.CharField(max_length=32, unique=True)  # the id in exports
    type = models.ForeignKey(EntityType, models.PROTECT, related_name="+", db_index=False)
    name = models.TextField()  # as it is shown, which people may change
    spelling = models.TextField()  # as it was first seen
    key = models.TextField()  # the folded spelling
    prefix = models.CharField(max_length=PREFIX_LENGTH)  # of the key: finds the names in a text
    merged_into = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    # Where `merged_into` leads in the end.
    root = models.ForeignKey("self", models.RESTRICT, null=True, related_name="aliases")
    degree = models.PositiveIntegerField(default=0)  # its facts

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "key", "type"], name="one_entity_a_name")
        ]
        indexes = [models.Index(fields=["project", "prefix", "key"], name="entity_by_prefix")]


class Fact(models.Model):
    """An edge between two roots. It exists exactly as long as evidence is filed under it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="facts", db_index=False)
    claim = models.BigIntegerField()
    head = models.ForeignKey(Entity, models.CASCADE, related_name="outgoing")
    relation = models.ForeignKey(RelationType, models.PROTECT, related_name="+", db_index=False)
    tail = models.ForeignKey(Entity, models.CASCADE, related_name="incoming")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "claim"], name="one_edge_a_fact")]


class Linked(models.Model):
    """A statement whose ends link to entities as they were named, so that a merge can be undone."""

    head = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    relation = models.ForeignKey(RelationType, models.PROTECT, related_name="+", db_index=False)
    tail = models.ForeignKey(Entity, models.CASCADE, related_name="+")

    class Meta:
        abstract = True


class Ruling(Linked):
    """A verdict on a fact as a whole: an assertion, or a retraction. The latest counts."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="rulings", db_index=False)
    claim = models.BigIntegerField()
    holds = models.BooleanField()
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["project", "claim"], name="ruling_by_claim")]


class Evidence(Linked):
    """A settled triple; with a verdict, an accepted one; a table's row; or an assertion."""

    # None while the fact is ruled false, or says only that an entity is the same as itself.
    fact = models.ForeignKey(Fact, models.SET_NULL, null=True, related_name="evidence")

    document = models.ForeignKey(Document, models.RESTRICT, null=True, related_name="evidence")
    line = models.PositiveIntegerField(default=0)

    passage = models.ForeignKey(Passage, models.RESTRICT, null=True, related_name="evidence")
    head_start = models.PositiveIntegerField(default=0)
    head_end = models.PositiveIntegerField(default=0)
    tail_start = models.PositiveIntegerField(default=0)
    tail_end = models.PositiveIntegerField(default=0)
    verdict = models.ForeignKey(Verdict, models.RESTRICT, null=True, related_name="+")

    ruling = models.ForeignKey(Ruling, models.RESTRICT, null=True, related_name="evidence")

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(SPANS_HOLD_TEXT, document__isnull=False, ruling=None)
                | Q(passage=None, document__isnull=False, ruling=None)
                | Q(passage=None, document=None, ruling__isnull=False),
                name="evidence_is_a_triple_a_row_or_an_assertion",
            )
        ]


class Tag(models.Model):
    """On a document: the equipment, ship or supplier that it is about."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "name"], name="one_tag_a_name")]
