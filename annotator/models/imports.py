from collections.abc import Iterable
from dataclasses import astuple, dataclass

from django.contrib.auth.models import User
from django.db import models
from django.utils.formats import number_format
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from annotator.models.corpus import Document, Passage
from annotator.models.graph import Entity
from annotator.models.jobs import Job
from annotator.models.projects import Project

FORMAT_NAMES = {
    "text": _("Plain text"),
    "markdown": "Markdown",
    "docx": "Word",
    "pdf": "PDF",
    "table": _("A table of texts"),
    "jsonl": _("JSON records"),
    "doccano": "doccano",
    "opennre": "OpenNRE",
    "label-studio": "Label Studio",
    "duie": "DuIE",
    "brat": "brat",
    "facts": _("A table of facts"),
    "aliases": _("A table of names and aliases"),
}


@dataclass
class Counts:
    """Each triple or row of a file is in one of these, or among the items left out."""

    passages: int = 0
    known_texts: int = 0
    triples: int = 0
    known_triples: int = 0
    denials: int = 0
    proposals: int = 0
    moved: int = 0
    facts: int = 0
    known_facts: int = 0
    names: int = 0
    aliases: int = 0
    left_out: int = 0
    notes: int = 0

    @staticmethod
    def total(parts: Iterable["Counts"]) -> "Counts":
        return Counts(*map(sum, zip(*map(astuple, parts), strict=True)))

    @property
    def has_added(self) -> bool:
        return bool(self.passages or self.facts or self.names or self.aliases)

    def summary(self) -> str:
        parts = (
            (self.passages, gettext("New passages: %s.")),
            (self.facts, gettext("Facts: %s.")),
            (self.known_facts, gettext("Rows that repeat one of this table’s facts: %s.")),
            (self.names, gettext("Names: %s.")),
            (self.aliases, gettext("Aliases: %s.")),
            (self.known_texts, gettext("Texts already here: %s.")),
            (self.triples, gettext("Triples: %s.")),
            (self.known_triples, gettext("Triples repeated or already here: %s.")),
            (self.denials, gettext("Pairs or triples marked as false: %s.")),
            (self.proposals, gettext("Proposals: %s.")),
            (
                self.moved,
                gettext("Moved to validation or test: %s. Retrain before trusting scores."),
            ),
            (self.left_out, gettext("Items left out: %s.")),
            (self.notes, gettext("Notes: %s.")),
        )
        said = [template % number_format(n, force_grouping=True) for n, template in parts if n]
        return " ".join(said) or gettext("Nothing was added.")


class Upload(models.Model):
    """A file that waits while its preview is looked at."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="uploads")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    name = models.CharField(max_length=255)
    file = models.FileField(upload_to="uploads")
    created_at = models.DateTimeField(auto_now_add=True)


class Import(models.Model):
    """One upload, or one run of the command. It is undone as a whole."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imports")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="imports")
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    name = models.CharField(max_length=255)
    undone = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def counts(self) -> Counts:
        return Counts.total(file.counts for file in self.files.all())


class ImportedFile(models.Model):
    class State(models.TextChoices):
        UNFINISHED = "unfinished", _("Unfinished")
        DONE = "done", _("Done")
        FAILED = "failed", _("Failed")

    part_of = models.ForeignKey(Import, models.CASCADE, related_name="files")
    name = models.TextField()
    format = models.CharField(max_length=20, choices=FORMAT_NAMES, blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.UNFINISHED)
    tally = models.JSONField(default=dict)  # of Counts
    failure = models.JSONField(default=dict)  # in each language of the interface
    document = models.ForeignKey(Document, models.SET_NULL, null=True, related_name="imports")
    # The last of the rows that the document had already, if this import finished another.
    after_id = models.BigIntegerField(default=0)

    @property
    def counts(self) -> Counts:
        return Counts(**self.tally)

    @property
    def message(self) -> str:
        failure = _in_own_language(self.failure)
        return (
            f"{failure} {self.counts.summary()}".strip() if self.tally or not failure else failure
        )


class Copy(models.Model):
    """A later document has this passage's text too. It inherits the passage if the first goes."""

    passage = models.ForeignKey(Passage, models.CASCADE, related_name="copies")
    document = models.ForeignKey(Document, models.CASCADE, related_name="copies", db_index=False)
    source = models.ForeignKey(ImportedFile, models.CASCADE, related_name="copies")
    # Where it stands in that document, as in Passage.
    record_id = models.TextField(blank=True)
    line = models.PositiveIntegerField()
    page = models.PositiveIntegerField()
    heading = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "passage"], name="one_copy")]


class LeftOut(models.Model):
    """An item of a readable file that did not come in, or a note on one that did."""

    ITEMS = {
        "text": _("Text"),
        "mention": _("Mention"),
        "triple": _("Triple"),
        "row": _("Row"),
        "other": _("Other"),
        "note": _("Note"),
    }

    source = models.ForeignKey(ImportedFile, models.CASCADE, related_name="left_out")
    file = models.TextField()
    line = models.PositiveIntegerField()  # 0 for the file as a whole
    item = models.CharField(max_length=10, choices=ITEMS)
    about = models.TextField()
    reasons = models.JSONField()  # in each language of the interface

    @property
    def reason(self) -> str:
        return _in_own_language(self.reasons)

    @property
    def worded(self) -> str:
        return f"{self.about}: {self.reason}" if self.about else self.reason


class Attachment(models.Model):
    """An import changed a passage that was there before. This is how it was."""

    made_by = models.ForeignKey(Import, models.CASCADE, related_name="attachments", db_index=False)
    passage = models.ForeignKey(Passage, models.CASCADE, related_name="attachments")
    before = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["made_by", "passage"], name="one_state_before")
        ]


class ListedName(models.Model):
    """A table of names and aliases gave this one."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="names", db_index=False)
    entity = models.ForeignKey(Entity, models.CASCADE, related_name="listings")
    line = models.PositiveIntegerField()
    was_listed = models.BooleanField()  # by a person, before any table gave it
    alias_of = models.BigIntegerField(null=True)  # the entity that the table merged it into

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "entity"], name="one_listing")]


def _in_own_language(wordings: dict[str, str]) -> str:
    return wordings.get(get_language()) or wordings.get("en", "")
