from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError, log, writing
from annotator.actions.jobs.queueing import enqueue
from annotator.models import Job, ModelKind, ModelVersion, Project
from annotator.queries.training import has_something_to_learn


def retrain(project: Project, user: User | None) -> list[Job]:
    """The bag model goes first: it is quick and needs no download."""
    require_something_to_learn(project)
    jobs = [enqueue(project, user, Job.Kind.TRAIN_BAG)]
    if has_something_to_learn(project, ModelKind.JOINT):
        jobs.append(enqueue(project, user, Job.Kind.TRAIN_JOINT))
    return jobs


def request_proposals(project: Project, user: User) -> Job:
    require_active_versions(project)
    return enqueue(project, user, Job.Kind.PREDICT)


def activate(project: Project, user: User | None, version: ModelVersion) -> None:
    with writing(project):
        project.versions.filter(kind=version.kind, active=True).update(active=False)
        version.active = True
        version.save(update_fields=["active"])
        log(project, user, "activate_version", kind=version.kind, number=version.number)


def require_something_to_learn(project: Project) -> None:
    if not has_something_to_learn(project):
        raise RefusedError(
            _(
                "There is nothing to learn from yet. Label some triples, or upload text and a "
                "table of facts. Passages reserved for scoring do not count."
            )
        )


def require_active_versions(project: Project, kind: str | None = None) -> list[ModelVersion]:
    active = project.versions.filter(active=True).order_by("kind")
    if versions := list(active.filter(kind=kind) if kind else active):
        return versions
    raise RefusedError(_("No such model has been trained yet. Train it first."))
