from collections.abc import Sequence
from datetime import datetime
from functools import partial
from tempfile import TemporaryFile

import msgspec
from django.contrib.auth.models import User
from django.core.files import File
from django.db import transaction
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError, log, writing
from annotator.actions.jobs.queueing import enqueue
from annotator.actions.jobs.sharing import helpers_for, share
from annotator.models import DistantRun, ExcludedName, Job, Project
from annotator.models.graph import LONGEST_NAME
from annotator.queries.distant import distant_set, latest_run
from extraction.distant import parts
from extraction.distant.candidates import Matches
from extraction.distant.finding import find_matches
from extraction.distant.labelling import DistantSet
from extraction.distant.matching import Matcher
from extraction.distant.pairing import Reach
from extraction.distant.summary import summarise
from extraction.distant.watch import Watch
from extraction.text.names import fold
from extraction.types import Example, Progress, Schema

PASSAGES_A_CHUNK = 5000


def request_labelling(project: Project, user: User) -> Job:
    """One that is already running may have read the project before the latest change."""
    with writing(project):
        waiting = project.jobs.filter(kind=Job.Kind.DISTANT, state=Job.State.QUEUED).first()
        return waiting or enqueue(project, user, Job.Kind.DISTANT)


def relabel(project: Project, progress: Progress, job: Job | None = None) -> object:
    started_at = timezone.now()
    progress("distant", 0)
    labelled = distant_set(project, watch=partial(progress, "distant"), find=partial(_find, job))
    keep(project, labelled, started_at)
    summary = _("Passages read: {matched} of {passages}. The rest had not changed.")
    memory = labelled.memory
    if memory.matched == len(memory.digests):
        summary = _("Passages read: {matched}.")
    return format_lazy(summary, matched=memory.matched, passages=len(memory.digests))


def _find(
    job: Job | None,
    corpus: Sequence[Example],
    matcher: Matcher,
    schema: Schema,
    reach: Reach,
    watch: Watch,
) -> Matches:
    if job is None or len(corpus) <= PASSAGES_A_CHUNK or not helpers_for(job):
        return find_matches(corpus, matcher, schema, reach, watch)
    questions = parts.questions(corpus, matcher, schema, reach, PASSAGES_A_CHUNK)
    return parts.joined(share(job, "match", questions, parts.answer, watch))


def keep(project: Project, labelled: DistantSet, started_at: datetime) -> None:
    """As the project's latest run, unless one that started later has finished first."""
    figures = msgspec.to_builtins(summarise(labelled))
    run = DistantRun(project=project, figures=figures, started_at=started_at)
    with TemporaryFile() as file:
        labelled.memory.save(file)
        run.memory.save(f"{project.slug}.npz", File(file), save=False)
    with writing(project):
        other = latest_run(project)
        if other is None or other.started_at < started_at:
            run.pk = other.pk if other else None
            run.save()
        else:
            other = run
        if other:
            transaction.on_commit(partial(other.memory.delete, save=False))


def exclude_name(project: Project, user: User, name: str) -> None:
    if not fold(name) or len(name) > LONGEST_NAME or "\0" in name:
        raise RefusedError(_("Type a name of up to %s characters.") % LONGEST_NAME)
    with writing(project):
        project.excluded_names.get_or_create(key=fold(name), defaults={"name": name.strip()})
        log(project, user, "exclude_name", name=name)
        request_labelling(project, user)


def include_name(project: Project, user: User, exclusion: ExcludedName) -> None:
    with writing(project):
        exclusion.delete()
        log(project, user, "include_name", name=exclusion.name)
        request_labelling(project, user)
