"""What is refused before anything is stored."""

from dataclasses import replace

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from annotator.actions.base import RefusedError, refusing
from annotator.actions.corpus import cleaned_tags
from annotator.actions.imports.options import ImportOptions
from annotator.actions.imports.report import located
from annotator.actions.imports.survey import Survey
from annotator.models import Project
from annotator.queries.corpus import EVALUATION
from extraction.formats import limits
from extraction.formats.problems import UnreadableFileError
from ontology.matching import Matcher

_MOST_ANNOTATORS = 200


def check_size(name: str, size: int) -> None:
    try:
        limits.check_size(size, limits.MAX_MEGABYTES)
    except UnreadableFileError as error:
        raise RefusedError(located(name, error.problem)) from error


def checked(project: Project, options: ImportOptions) -> ImportOptions:
    if bool(options.annotator) + options.annotator_per_file + options.settled > 1:
        raise RefusedError(
            _("Labels are settled answers, one person’s work, or each file’s person’s. Choose one.")
        )
    if bool(options.head_column) != bool(options.tail_column) or (
        options.head_column and options.head_column == options.tail_column
    ):
        raise RefusedError(_("Choose two different columns for the head and the tail."))
    if options.head_column and (options.text_column or options.text_only):
        raise RefusedError(_("A table is read either as texts or as facts. Choose one."))
    members = project.members.filter(user__username__iexact=options.annotator)
    if options.annotator and not members.exists():
        raise RefusedError(_("“%s” is not a member of this project.") % options.annotator)
    with refusing():
        Matcher(project.catalogue, options).check()
    return replace(options, tags=cleaned_tags(options.tags))


def check_survey(survey: Survey, file_format: str, options: ImportOptions) -> None:
    if file_format in ("facts", "aliases") and (survey.people or options.split in EVALUATION):
        template = gettext_noop(
            "A table of facts goes into the graph and is trained on. It cannot be kept for "
            "scoring, or be one person’s annotation."
        )
        raise UnreadableFileError(0, template)
    if options.annotator and len(survey.named) > 1:
        template = gettext_noop(
            "The file holds the work of several people, which is kept apart. Choose no annotator."
        )
        raise UnreadableFileError(0, template)
    if len(survey.people) > _MOST_ANNOTATORS:
        template = gettext_noop("The file names more than %(limit)s annotators.")
        raise UnreadableFileError(0, template, limit=_MOST_ANNOTATORS)
