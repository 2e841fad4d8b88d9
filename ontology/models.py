import uuid

from django.db import models
from django.utils.translation import get_language


class Ontology(models.Model):
    guidelines = models.TextField(blank=True)
    # Replaced on every change, so that each process can cache its types.
    revision = models.UUIDField(default=uuid.uuid4)
    # Counts the edits after which labels that were checked earlier may no longer be stored.
    narrowed = models.PositiveIntegerField(default=0)


class Term(models.Model):
    """`name` is what files and models use. People see the wording in their own language."""

    class Status(models.TextChoices):
        ACTIVE = "active"
        RETIRED = "retired"  # existing work keeps it, and nothing new gets it
        # Deleted or merged. The row stays, since the log, drafts and models hold its id.
        REMOVED = "removed"

    name = models.CharField(max_length=100)
    # What entities' ids are made from: its first name, which no later type of the ontology gets.
    stem = models.TextField()
    former_names = models.JSONField(default=list)  # imports still match them
    status = models.CharField(max_length=7, choices=Status, default=Status.ACTIVE)
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="+")
    label_zh = models.CharField(max_length=100, blank=True)
    label_en = models.CharField(max_length=100, blank=True)
    definition_zh = models.TextField(blank=True)
    definition_en = models.TextField(blank=True)
    example_zh = models.TextField(blank=True)
    example_en = models.TextField(blank=True)
    colour = models.CharField(max_length=7)
    key = models.CharField(max_length=1, blank=True)

    class Meta:
        abstract = True
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(
                fields=["ontology", "name"],
                condition=~models.Q(status="removed"),
                name="%(class)s_unique_name",
            ),
            models.UniqueConstraint(
                fields=["ontology", "key"], condition=~models.Q(key=""), name="%(class)s_unique_key"
            ),
        ]

    @property
    def retired(self) -> bool:
        return self.status != self.Status.ACTIVE

    @property
    def label(self) -> str:
        return _in_own_language(self.label_zh, self.label_en) or self.name

    @property
    def definition(self) -> str:
        return _in_own_language(self.definition_zh, self.definition_en)

    @property
    def example(self) -> str:
        return _in_own_language(self.example_zh, self.example_en)


class EntityType(Term):
    ontology = models.ForeignKey(Ontology, models.CASCADE, related_name="entity_types")


class RelationType(Term):
    ontology = models.ForeignKey(Ontology, models.CASCADE, related_name="relation_types")
    symmetric = models.BooleanField(default=False)
    same_as = models.BooleanField(default=False)  # its triples suggest that two entities are one
    negative = models.BooleanField(default=False)  # NA: a class for models, never an edge


class AllowedPair(models.Model):
    relation = models.ForeignKey(RelationType, models.CASCADE, related_name="pairs")
    head = models.ForeignKey(EntityType, models.CASCADE, related_name="+")
    tail = models.ForeignKey(EntityType, models.CASCADE, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["relation", "head", "tail"], name="unique_allowed_pair")
        ]


class Edition(models.Model):
    """What labels could use before an edit, by id. The present edition has the next number."""

    ontology = models.ForeignKey(Ontology, models.CASCADE, related_name="+", db_index=False)
    number = models.IntegerField()  # below zero for one that a file brought
    types = models.JSONField()
    pairs = models.JSONField()  # [head type, relation, tail type]

    class Meta:
        constraints = [models.UniqueConstraint(fields=["ontology", "number"], name="one_edition")]


def reads_chinese() -> bool:
    return (get_language() or "").startswith("zh")


def _in_own_language(chinese: str, english: str) -> str:
    return (chinese or english) if reads_chinese() else (english or chinese)
