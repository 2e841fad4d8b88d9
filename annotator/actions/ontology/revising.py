from collections.abc import Collection
from typing import NamedTuple
from uuid import UUID

import msgspec
from django.contrib.auth.models import User
from django.db.models import Max
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.jobs.catching_up import require_caught_up
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.ontology.migrating import migrate
from annotator.models import Fact, Job, Project
from annotator.queries.ontology.impact import Impact
from annotator.queries.ontology.surveys import subject_of, surveys_of
from annotator.queries.ontology.terms import document_of
from ontology import building
from ontology.migration import Migration
from ontology.spec import OntologySpec, write


class Revised(NamedTuple):
    impact: Impact
    job: Job | None  # that carries the work over, if there is much


class UnconfirmedError(ConflictError):
    def __init__(self, impact: Impact) -> None:
        super().__init__(_("This edit affects existing work, so it has to be confirmed."))
        self.impact = impact


def preview(project: Project, spec: OntologySpec, revision: UUID | None = None) -> Impact:
    """`revision` is the one that the document was made from.

    In a large project it may raise `UnsurveyedError`, which `request_survey` answers.
    """
    require_caught_up(project)
    if revision and revision != project.ontology.revision:
        raise ConflictError(_("The ontology was changed while you had it open. Check it again."))
    impact = Impact(project, spec)
    if impact.total("undirected"):
        message = _(
            "Nobody recorded a direction for this symmetric relation (annotations: "
            "%(annotations)s, settled passages: %(answers)s, verdicts: %(verdicts)s, facts: "
            "%(facts)s). Retire it, and add a directed one."
        )
        raise RefusedError(message % impact.counts("undirected"))
    return impact


def request_survey(project: Project, user: User, spec: OntologySpec, migration: Migration) -> Job:
    options = {
        "subject": subject_of(project, migration),
        "migration": migration.as_json(),
        "document": write(spec),
        "revision": str(project.ontology.revision),
    }
    with writing(project):
        under_way = surveys_of(project, migration).filter(state__in=Job.UNFINISHED)
        same = under_way.filter(options__document=options["document"]).first()
        return same or enqueue(project, user, Job.Kind.SURVEY, options)


def revise(
    project: Project,
    user: User,
    spec: OntologySpec,
    revision: UUID | None = None,
    *,
    confirmed: bool | Collection[str] = False,
) -> Revised:
    """Make the ontology what the document says. Work is touched only if that is `confirmed`.

    That may be for some of `Impact.warnings` only, since people work on while the question is open.
    """
    with writing(project):
        ontology = project.ontology
        ontology.refresh_from_db()
        impact = preview(project, spec, revision)
        if confirmed is not True and impact.warnings.difference(confirmed or ()):
            raise UnconfirmedError(impact)
        before = document_of(project)
        if impact.migration.narrows:
            if project.jobs.filter(kind=Job.Kind.IMPORT, state=Job.State.RUNNING).exists():
                raise RefusedError(_("An import is running. Try again when it has finished."))
            if project.jobs.filter(kind=Job.Kind.RESEAT).exclude(state=Job.State.DONE).exists():
                raise RefusedError(_("The new number of annotators is still being applied."))
            ontology.narrowed += 1
        ontology.guidelines = impact.guidelines or ontology.guidelines
        ontology.save(update_fields=["narrowed", "guidelines"])
        building.apply(ontology, impact.plan, impact.deleted)
        if document_of(project) != before:
            detail = {"edits": list(map(str, impact.edits)), "before": msgspec.to_builtins(before)}
            log(project, user, "edit_ontology", narrows=impact.migration.narrows, **detail)
        return Revised(impact, _carry_work_over(project, user, impact))


def _carry_work_over(project: Project, user: User, impact: Impact) -> Job | None:
    last_fact = Fact.objects.aggregate(last=Max("pk"))["last"] or 0
    if impact.takes_a_job:
        options = {"migration": impact.migration.as_json(), "last_fact": last_fact}
        return enqueue(project, user, Job.Kind.MIGRATE, options)
    if impact.warnings:
        migrate(project, user, impact.migration, last_fact)
    return None
