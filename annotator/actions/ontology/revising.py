from collections.abc import Collection
from uuid import UUID

import msgspec
from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from annotator.actions.base import ConflictError, RefusedError, log, writing
from annotator.actions.ontology import graph, labels, review
from annotator.models import Job, Project
from annotator.queries.ontology import Impact, document_of
from ontology import building
from ontology.spec import OntologySpec


class UnconfirmedError(ConflictError):
    def __init__(self, impact: Impact) -> None:
        super().__init__(_("This edit affects existing work, so it has to be confirmed."))
        self.impact = impact


def preview(project: Project, spec: OntologySpec, revision: UUID | None = None) -> Impact:
    """`revision` is the one that the document was made from."""
    if revision and revision != project.ontology.revision:
        raise ConflictError(_("The ontology was changed while you had it open. Check it again."))
    impact = Impact(project, spec)
    undirected = impact.counts("undirected")
    if any(effect == "undirected" for _work, effect in impact.rows):
        message = _(
            "Nobody recorded a direction for this symmetric relation (annotations: "
            "%(annotations)s, settled passages: %(answers)s, verdicts: %(verdicts)s, facts: "
            "%(facts)s). Retire it, and add a directed one."
        )
        raise RefusedError(message % undirected)
    return impact


def revise(
    project: Project,
    user: User,
    spec: OntologySpec,
    revision: UUID | None = None,
    *,
    confirmed: bool | Collection[str] = False,
) -> Impact:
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
            ontology.narrowed += 1
        ontology.guidelines = impact.guidelines or ontology.guidelines
        ontology.save(update_fields=["narrowed", "guidelines"])

        # What leaves goes first, while the graph and the ontology still agree with it.
        review.remove(project, user, impact)
        graph.remove(project, user, impact)
        building.apply(ontology, impact.plan, impact.deleted)
        review.move(project, impact)
        graph.move(project, user, impact)
        labels.move(project, impact)
        if document_of(project) != before:
            detail = {"edits": list(map(str, impact.edits)), "before": msgspec.to_builtins(before)}
            log(project, user, "edit_ontology", narrows=impact.migration.narrows, **detail)
        return impact
