from django.contrib.auth.models import User
from django.db import models
from django.db.models import Q

from annotator.models.corpus import Document, Passage, digest_of
from annotator.models.projects import Project
from annotator.models.review import SPANS_HOLD_TEXT, Verdict
from extraction.text.names import fold
from ontology.models import EntityType, RelationType

PREFIX_LENGTH = 2
LONGEST_NAME = 500  # that can be typed; PostgreSQL cannot index a much longer key


def key_of(name: str) -> str:
    key = fold(name)
    return key if len(key) <= LONGEST_NAME else f"{key[:LONGEST_NAME]}{digest_of(key)}"


def _where_set(field: str, name: str) -> models.Index:
    """Without the nulls, which are most rows: SQLite would look those up by it."""
    return models.Index(fields=[field], condition=Q(**{f"{field}__isnull": False}), name=name)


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
    merged_into = models.ForeignKey(
        "self", models.RESTRICT, null=True, related_name="+", db_index=False
    )
    # Where `merged_into` leads in the end.
    root = models.ForeignKey(
        "self", models.RESTRICT, null=True, related_name="aliases", db_index=False
    )
    degree = models.PositiveIntegerField(default=0)  # its facts
    listed = models.BooleanField(default=False)  # a person gave this name, so it needs no fact

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "key", "type"], name="one_entity_a_name")
        ]
        indexes = [
            models.Index(fields=["project", "prefix", "key"], name="entity_by_prefix"),
            # A search reads this alone, best connected first, and stops when it has enough.
            models.Index(
                fields=["project", "-degree", "key", "type", "root", "listed", "id"],
                name="entity_by_degree",
            ),
            models.Index(fields=["project", "id"], name="entity_by_age"),
            # Without statistics SQLite would rather scan that one than fetch rows by their key.
            models.Index(fields=["project", "key", "type", "root"], name="entity_by_key"),
            _where_set("root", "entity_by_root"),
            _where_set("merged_into", "entity_by_merge"),
        ]


class NameBlock(models.Model):
    """The keys of a run of entities: to look for a part of a name here is several times quicker.

    `triggers.py` adds each new entity. A key holds no space, and never changes.
    """

    SIZE = 32  # ids

    project = models.ForeignKey(Project, models.CASCADE, related_name="+", db_index=False)
    number = models.BigIntegerField()
    ids = models.TextField()  # with spaces between them
    keys = models.TextField()  # likewise, in the same order

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_name_block")]


class Fact(models.Model):
    """An edge between two roots. It exists exactly as long as evidence is filed under it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="facts", db_index=False)
    claim = models.BigIntegerField()
    head = models.ForeignKey(Entity, models.CASCADE, related_name="outgoing", db_index=False)
    relation = models.ForeignKey(RelationType, models.PROTECT, related_name="+", db_index=False)
    tail = models.ForeignKey(Entity, models.CASCADE, related_name="incoming", db_index=False)
    sources = models.PositiveIntegerField(default=0)  # its passages, tables and assertion
    first_evidence = models.BigIntegerField(default=0)  # the id of the earliest, text before tables

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "claim"], name="one_edge_a_fact")]
        indexes = [
            models.Index(fields=["project", "id"], name="fact_by_age"),
            models.Index(
                fields=["project", "sources"], condition=Q(sources__gt=1), name="fact_by_sources"
            ),
            models.Index(fields=["project", "relation", "first_evidence"], name="fact_in_order"),
            models.Index(fields=["head", "relation", "-sources", "tail"], name="fact_by_head"),
            models.Index(fields=["tail", "relation", "-sources", "head"], name="fact_by_tail"),
            models.Index(fields=["head", "tail"], name="fact_by_ends"),
        ]


class Linked(models.Model):
    """A statement whose ends link to entities as they were named, so that a merge can be undone."""

    head = models.ForeignKey(Entity, models.CASCADE, related_name="+", db_index=False)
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
        indexes = [
            models.Index(fields=["project", "claim"], name="ruling_by_claim"),
            models.Index(fields=["head"], name="ruling_by_head"),
        ]


class Evidence(Linked):
    """A settled triple; with a verdict, an accepted one; a table's row; or an assertion."""

    # None while the fact is ruled false, or says only that an entity is the same as itself.
    fact = models.ForeignKey(
        Fact, models.SET_NULL, null=True, related_name="evidence", db_index=False
    )

    document = models.ForeignKey(Document, models.RESTRICT, null=True, related_name="evidence")
    line = models.PositiveIntegerField(default=0)

    passage = models.ForeignKey(Passage, models.RESTRICT, null=True, related_name="evidence")
    head_start = models.PositiveIntegerField(default=0)
    head_end = models.PositiveIntegerField(default=0)
    tail_start = models.PositiveIntegerField(default=0)
    tail_end = models.PositiveIntegerField(default=0)
    quote_start = models.PositiveIntegerField(default=0)  # the whole sentences around both
    quote_end = models.PositiveIntegerField(default=0)
    verdict = models.ForeignKey(
        Verdict, models.RESTRICT, null=True, related_name="+", db_index=False
    )

    ruling = models.ForeignKey(
        Ruling, models.RESTRICT, null=True, related_name="evidence", db_index=False
    )

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(SPANS_HOLD_TEXT, document__isnull=False, ruling=None)
                | Q(passage=None, document__isnull=False, ruling=None)
                | Q(passage=None, document=None, ruling__isnull=False),
                name="evidence_is_a_triple_a_row_or_an_assertion",
            )
        ]
        indexes = [
            models.Index(fields=["fact", "passage", "document"], name="evidence_by_fact"),
            models.Index(fields=["head", "tail"], name="evidence_by_ends"),
            _where_set("verdict", "evidence_by_verdict"),
            _where_set("ruling", "evidence_by_ruling"),
        ]


class Edit(models.Model):
    """What a person did to an entity, with all that it takes to undo it."""

    class Kind(models.TextChoices):
        RENAME = "rename_entity"  # `other` is the alias that it added, if any
        ADD_ALIAS = "add_alias"
        REMOVE_ALIAS = "remove_alias"  # `entity` is what it was merged into
        MERGE = "merge_entities"  # of `other` into `entity`
        SPLIT = "split_entity"  # of `other` from `entity`
        KEEP_APART = "keep_apart"

    project = models.ForeignKey(Project, models.CASCADE, related_name="edits")
    kind = models.CharField(max_length=20, choices=Kind)
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="+")
    other = models.ForeignKey(Entity, models.CASCADE, null=True, related_name="+")
    name = models.TextField()  # the entity's, before
    other_name = models.TextField()
    other_was_listed = models.BooleanField(default=False)
    other_was_new = models.BooleanField(default=False)
    links = models.JSONField(default=list)  # a split's [evidence, "head" or "tail", entity before]
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    undone = models.BooleanField(default=False)


class Tag(models.Model):
    """On a document: the equipment, ship or supplier that it is about."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="tags", db_index=False)
    name = models.CharField(max_length=100)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "name"], name="one_tag_a_name")]
