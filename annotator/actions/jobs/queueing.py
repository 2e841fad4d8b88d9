import logging
import uuid
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import get_language, override
from django.utils.translation import gettext as _

from annotator.actions.base import RefusedError, log, writing
from annotator.models import Job, Project

logger = logging.getLogger(__name__)


def enqueue(
    project: Project,
    user: User | None,
    kind: Job.Kind,
    options: Mapping[str, object] | None = None,
    upload: "File[bytes] | None" = None,
) -> Job:
    """Asking for a model job that is already waiting or running returns that job."""
    job = Job(
        project=project,
        kind=kind,
        queue=Job.queue_for(kind),
        options=options or {},
        started_by=user,
        language=get_language(),
        touched_at=Now(),
    )
    with ExitStack() as unless_queued:
        if upload is not None:
            job.upload.save(uuid.uuid4().hex, upload, save=False)
            unless_queued.callback(job.upload.delete, save=False)
        queued = _store(job)
        unless_queued.pop_all()
    return queued


def _store(job: Job) -> Job:
    project, kind = job.project, job.kind
    with writing(project):
        under_way = project.jobs.filter(kind=kind, state__in=Job.UNFINISHED)
        if kind in Job.MODEL_KINDS and (earlier := under_way.first()):
            return earlier
        job.save()
        log(project, job.started_by, "start_job", job=job.pk, kind=kind)
        transaction.on_commit(partial(send, job))
    return job


def send(job: Job, task: str = "") -> None:
    """If the broker is down the row still waits, and a worker sends it again later."""
    try:
        name = f"tripleloom.{task or job.kind}"
        import_string(settings.JOB_SENDER).send_task(name, [job.pk], queue=job.queue, retry=False)
    except Exception as error:
        logger.error("Job %s could not be sent to the broker: %s", job.pk, error)


def cancel(project: Project, user: User, job: Job) -> None:
    if job.kind in Job.MUST_FINISH:
        raise RefusedError(_("This job cannot be stopped half way."))
    with writing(project):
        unfinished = Job.objects.filter(pk=job.pk, state__in=Job.UNFINISHED)
        if unfinished.update(cancel_requested=True):
            log(project, user, "cancel_job", job=job.pk)
        finish(job, Job.State.CANCELLED, only_from=Job.State.QUEUED)


def finish(
    job: Job, state: Job.State, message: object = "", only_from: str = Job.State.RUNNING
) -> None:
    """Does nothing if a later attempt has taken the job over. The message may be lazy."""
    outcome = {}
    for language, _name in settings.LANGUAGES:
        with override(language):
            outcome[language] = str(message)
    this_attempt = Job.objects.filter(pk=job.pk, state=only_from, attempts=job.attempts)
    ending = {"outcome": outcome, "finished_at": timezone.now(), "found": job.found}
    with transaction.atomic():
        if this_attempt.update(state=state, upload="", **ending):
            job.chunks.all().delete()
            if job.upload:
                transaction.on_commit(partial(default_storage.delete, job.upload.name))
