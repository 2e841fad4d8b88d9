from django.contrib.auth.models import User
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import log, with_pauses, writing
from annotator.actions.review import replace_proposals
from annotator.actions.training import archives
from annotator.models import ModelKind, ModelVersion, Passage, Project
from annotator.queries.corpus import trainable
from extraction.types import Progress

TOP_UP = 2000  # passages that the joint extractor reads at a time, unless asked for all
_PASSAGES_A_TRANSACTION = 200


def predict(
    project: Project,
    user: User | None,
    version: ModelVersion,
    progress: Progress,
    *,
    everything: bool = False,
) -> object:
    """Fill the review queue from one version. Safe to repeat, and it resumes where it stopped."""
    read_by = f"{version.kind}_read"
    unsettled = trainable(project).filter(state__in=Passage.UNDECIDED)
    unread = unsettled.exclude(**{read_by: version.number}).order_by(read_by, "deferred", "rank")
    if version.kind == ModelKind.BAG:
        # A bag holds all that the corpus says of a pair, so any new text means reading it all.
        chosen = unsettled.order_by("id") if everything or unread.exists() else unsettled.none()
    else:
        chosen = unsettled.order_by(read_by, "rank") if everything else unread[:TOP_UP]
    rows = list(chosen.values_list("id", "text"))

    stored = 0
    if rows:
        progress("predicting", 0)
        model = archives.load(version)
        step = len(rows) if version.kind == ModelKind.BAG else _PASSAGES_A_TRANSACTION
        for start in range(0, len(rows), step):
            ids, texts = zip(*rows[start : start + step], strict=True)
            watch = _part_of(progress, start / len(rows), len(ids) / len(rows))
            found = list(zip(ids, model.extract(texts, progress=watch), strict=True))
            for first in with_pauses(range(0, len(found), _PASSAGES_A_TRANSACTION)):
                batch = dict(found[first : first + _PASSAGES_A_TRANSACTION])
                with writing(project):
                    stored += replace_proposals(project, version, batch)
                    Passage.objects.filter(pk__in=batch).update(**{read_by: version.number})
        log(project, user, "predict", kind=version.kind, number=version.number, proposals=stored)
    summary = _("{model} read {passages} passages and made {proposals} proposals.")
    model_name = ModelKind(version.kind).label
    return format_lazy(summary, model=model_name, passages=len(rows), proposals=stored)


def _part_of(progress: Progress, start: float, share: float) -> Progress:
    return lambda stage, done: progress("predicting", start + share * done)
