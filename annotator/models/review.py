from typing import Any

from django.contrib.auth.models import User
from django.db import models
from django.db.models import F, Q

from annotator.models.corpus import Passage
from annotator.models.projects import Project
from annotator.models.training import ModelVersion
from extraction.types import Mention, Triple
from ontology.catalogue import Catalogue
from ontology.models import EntityType, RelationType

PLACE = ("passage", "head_start", "head_end", "relation", "tail_start", "tail_end")
SPANS_HOLD_TEXT = Q(head_start__lt=F("head_end"), tail_start__lt=F("tail_end"))
_UNJUDGED = Q(verdict__isnull=True)


def span_columns(triple: Triple) -> dict[str, Any]:
    return {
        "head_start": triple.head.start,
        "head_end": triple.head.end,
        "tail_start": triple.tail.start,
        "tail_end": triple.tail.end,
    }


class TripleRow(models.Model):
    head_start = models.PositiveIntegerField()
    head_end = models.PositiveIntegerField()
    tail_start = models.PositiveIntegerField()
    tail_end = models.PositiveIntegerField()
    head_type = models.ForeignKey(EntityType, models.PROTECT, related_name="+", db_index=False)
    relation = models.ForeignKey(RelationType, models.PROTECT, related_name="+", db_index=False)
    tail_type = models.ForeignKey(EntityType, models.PROTECT, related_name="+", db_index=False)

    class Meta:
        abstract = True
        constraints = [
            models.CheckConstraint(condition=SPANS_HOLD_TEXT, name="%(class)s_spans_hold_text")
        ]

    @classmethod
    def columns(cls, triple: Triple, catalogue: Catalogue) -> dict[str, Any]:
        return {
            **span_columns(triple),
            "head_type_id": catalogue.types.by_name[triple.head.type].pk,
            "relation_id": catalogue.relations.by_name[triple.relation].pk,
            "tail_type_id": catalogue.types.by_name[triple.tail.type].pk,
        }

    def triple(self, catalogue: Catalogue) -> Triple:
        return Triple(
            Mention(self.head_start, self.head_end, catalogue.types.by_id[self.head_type_id].name),
            catalogue.relations.by_id[self.relation_id].name,
            Mention(self.tail_start, self.tail_end, catalogue.types.by_id[self.tail_type_id].name),
        )


class Verdict(TripleRow):
    """A decision on (passage, spans, relation). It belongs to no model version."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="verdicts", db_index=False)
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="verdicts", db_index=False)
    accepted = models.BooleanField()
    reviewer = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta(TripleRow.Meta):
        constraints = [
            *TripleRow.Meta.constraints,
            models.UniqueConstraint(fields=PLACE, name="one_verdict_a_triple"),
        ]
        indexes = [
            models.Index(fields=["project", "id"], name="verdict_in_order"),
            models.Index(fields=["project", "created_at"], name="verdict_by_time"),
        ]

    def link_proposals(self) -> None:
        """One whose type had to be corrected was not right."""
        same = Proposal.objects.filter(**{name: self.serializable_value(name) for name in PLACE})
        as_proposed = Q(head_type=self.head_type_id, tail_type=self.tail_type_id)
        same.update(verdict=self, upheld=self.accepted and as_proposed)


class Proposal(TripleRow):
    """One model's triple. A judged one stays, as the record of who proposed it."""

    class Standing(models.IntegerChoices):
        """What the graph says of its fact."""

        NEW = 0
        KNOWN = 1
        DENIED = 2

    project = models.ForeignKey(Project, models.CASCADE, related_name="proposals", db_index=False)
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="proposals", db_index=False)
    head_key = models.TextField()  # the folded name
    tail_key = models.TextField()
    claim = models.BigIntegerField()
    standing = models.PositiveSmallIntegerField(choices=Standing, default=Standing.NEW)
    score = models.FloatField()
    support = models.FloatField(null=True)  # where the score is a bag's: this sentence's own
    doubt = models.FloatField(default=0)  # how much its verdict would teach
    drawn = models.BooleanField(default=False)  # into the project's sample
    version = models.ForeignKey(ModelVersion, models.RESTRICT, null=True)  # null if imported
    verdict = models.ForeignKey(
        Verdict, models.SET_NULL, null=True, related_name="proposals", db_index=False
    )
    upheld = models.BooleanField(default=False)  # its verdict accepted it, types and all

    class Meta(TripleRow.Meta):
        indexes = [
            models.Index(fields=["claim", "project"], name="proposal_by_claim"),
            models.Index(fields=["head_key", "project"], name="proposal_by_head"),
            models.Index(fields=["tail_key", "project"], name="proposal_by_tail"),
            models.Index(
                fields=["project", "standing", "-score"], condition=_UNJUDGED, name="proposal_queue"
            ),
            models.Index(
                fields=["project", "-doubt"], condition=_UNJUDGED, name="proposal_by_doubt"
            ),
            models.Index(
                fields=["project", "claim"], condition=Q(drawn=True), name="proposal_drawn"
            ),
            models.Index(fields=["relation"], condition=_UNJUDGED, name="proposal_by_relation"),
            # All three, or SQLite would look for one passage's proposals by the queue's index.
            models.Index(fields=["passage", "verdict", "project"], name="proposal_by_passage"),
            models.Index(
                fields=["verdict"], condition=Q(verdict__isnull=False), name="proposal_by_verdict"
            ),
        ]


class Sample(models.Model):
    """A random draw from the unreviewed proposals. Its verdicts estimate how good the rest are."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    least = models.FloatField()  # the lowest score among those that it stands for
    population = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    all_waiting = models.PositiveIntegerField()  # at any score
    newest_proposal = models.BigIntegerField()  # an id


class SecondLook(models.Model):
    """A settled passage whose labels the joint extractor confidently disputes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="second_looks")
    passage = models.OneToOneField(Passage, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField()  # of the passage; a later one has been looked at
    disputes = models.JSONField()  # [triple, score, whether it is labelled], the surest first
    strength = models.FloatField()
    dismissed = models.BooleanField(default=False)
