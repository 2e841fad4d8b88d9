from django.contrib.auth.models import User
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError, log, writing
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.training.versions import activate
from annotator.models import Job, ModelKind, ModelVersion, Project
from annotator.queries.training import has_something_to_learn

LONGEST_TRY = 2000  # characters


def retrain(project: Project, user: User | None) -> list[Job]:
    """The bag model goes first: it is quick and needs no download."""
    require_something_to_learn(project)
    kinds = [Job.Kind.TRAIN_BAG, Job.Kind.TRAIN_JOINT]
    with writing(project):
        if under_way := list(project.jobs.filter(kind__in=kinds, state__in=Job.UNFINISHED)):
            return under_way
        if not has_something_to_learn(project, ModelKind.JOINT):
            kinds.pop()
        return [enqueue(project, user, kind) for kind in kinds]


def request_proposals(project: Project, user: User) -> Job:
    require_active_versions(project)
    return enqueue(project, user, Job.Kind.PREDICT)


def put_in_use(project: Project, user: User, version: ModelVersion) -> None:
    """Promotes or rolls back. The queue then gets that version's proposals."""
    with writing(project):
        activate(project, user, version)
        enqueue(project, user, Job.Kind.PREDICT, {"stale_first": True})


def request_second_look(project: Project, user: User) -> Job:
    require_active_versions(project, ModelKind.JOINT)
    return enqueue(project, user, Job.Kind.SECOND_LOOK)


def request_try(project: Project, user: User, text: str) -> Job:
    """A job, since only the model worker loads models."""
    if not text.strip() or len(text) > LONGEST_TRY or "\0" in text:
        raise RefusedError(_("Type a text of up to %s characters.") % LONGEST_TRY)
    require_active_versions(project)
    with writing(project):
        own = project.jobs.filter(kind=Job.Kind.TRY, started_by=user)
        own.exclude(state=Job.State.RUNNING).delete()
        return enqueue(project, user, Job.Kind.TRY, {"text": text})


def set_retraining(project: Project, user: User, after: int | None) -> None:
    """By itself after that many new verdicts; with None, only when asked."""
    with writing(project):
        project.retrain_after = after
        project.save(update_fields=["retrain_after"])
        log(project, user, "set_retraining", after=after)


def retrain_if_due(project: Project) -> None:
    """Verdicts count from the last start of a training, even of one that failed."""
    if not project.retrain_after:
        return
    trainings = project.jobs.filter(kind__in=(Job.Kind.TRAIN_BAG, Job.Kind.TRAIN_JOINT))
    last = trainings.order_by("id").last()
    nth = project.verdicts.order_by("-id")[project.retrain_after - 1 :].first()
    enough = nth and (last is None or (not last.unfinished and nth.created_at > last.created_at))
    if enough and has_something_to_learn(project):
        retrain(project, None)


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
