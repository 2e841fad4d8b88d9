from django.contrib.auth.models import User
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from extraction.types import Language
from ontology.catalogue import Catalogue, catalogue_of
from ontology.models import Ontology


class _NotDeleted(models.Manager["Project"]):
    def get_queryset(self) -> models.QuerySet["Project"]:
        return super().get_queryset().filter(deleted=False)


class Project(models.Model):
    slug = models.SlugField(_("Short name"), unique=True)
    name = models.CharField(_("Name"), max_length=200)
    language = models.CharField(
        _("Language of the text"),
        max_length=2,
        choices=[("zh", _("Chinese")), ("en", _("English"))],
        default="zh",
    )
    ontology = models.OneToOneField(Ontology, models.PROTECT, related_name="+")
    annotators = models.PositiveSmallIntegerField(
        _("Annotators per passage"),
        default=2,
        validators=[MinValueValidator(1), MaxValueValidator(9)],
    )
    suggestions = models.BooleanField(_("Suggest entities and triples to annotators"), default=True)
    informative_labelling = models.BooleanField(
        _("Label first what the model would learn most from"), default=True
    )
    retrain_after = models.PositiveIntegerField(null=True, blank=True)  # verdicts; null is never
    is_sample = models.BooleanField(default=False)
    deleted = models.BooleanField(default=False)  # and a job is removing its rows
    created_at = models.DateTimeField(auto_now_add=True)

    objects = _NotDeleted()

    @property
    def catalogue(self) -> Catalogue:
        return catalogue_of(self.ontology)

    @property
    def text_language(self) -> Language:
        return "en" if self.language == "en" else "zh"


class Role(models.IntegerChoices):
    """Each role may do all that the one before it may."""

    ANNOTATOR = 1, _("Annotator")
    REVIEWER = 2, _("Reviewer")
    MANAGER = 3, _("Manager")


class Member(models.Model):
    """Work refers to the user, not to this row, so it outlives the membership."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="members")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    role = models.PositiveSmallIntegerField(choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    @property
    def reviews(self) -> bool:
        return self.role >= Role.REVIEWER

    @property
    def manages(self) -> bool:
        return self.role >= Role.MANAGER
