from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, log, refusing, writing
from annotator.actions.priorities import reorder
from annotator.actions.reseating import start_reseating
from annotator.models import Member, Project, Role
from annotator.queries.corpus import understaffed
from ontology import building
from ontology.spec import OntologySpec


def create_project(project: Project, spec: OntologySpec, creator: User | None) -> Project:
    with refusing(), transaction.atomic():
        project.ontology = building.create(spec, project.language)
        project.full_clean()
        project.save()
        if creator:
            Member.objects.create(project=project, user=creator, role=Role.MANAGER)
        log(project, creator, "create_project")
    return project


def change_settings(
    project: Project,
    user: User,
    *,
    name: str,
    annotators: int,
    suggestions: bool,
    guidelines: str,
    informative_labelling: bool,
) -> None:
    with writing(project):
        project.refresh_from_db(fields=["annotators", "informative_labelling"])
        seats_changed = annotators != project.annotators
        order_changed = informative_labelling != project.informative_labelling
        project.name, project.annotators, project.suggestions = name, annotators, suggestions
        project.informative_labelling = informative_labelling
        project.full_clean()
        if document := understaffed(project).first():
            message = _("“%s” is given to fewer people than that. Change who labels it first.")
            raise RefusedError(message % document.name)
        project.save(update_fields=["name", "annotators", "suggestions", "informative_labelling"])
        building.set_guidelines(project.ontology, guidelines)
        if seats_changed:
            start_reseating(project, user)
        if order_changed:
            reorder(project)
        log(
            project,
            user,
            "change_settings",
            name=name,
            annotators=annotators,
            suggestions=suggestions,
            informative_labelling=informative_labelling,
            guidelines=guidelines,
        )
