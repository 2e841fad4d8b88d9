from dataclasses import dataclass
from datetime import datetime
from functools import partial

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Max
from django.utils import timezone
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions import distant
from annotator.actions.base import RefusedError, log, writing
from annotator.actions.training import archives
from annotator.actions.training.evaluating import evaluate, predictions
from annotator.actions.training.requests import activate, require_something_to_learn
from annotator.models import Job, ModelKind, ModelVersion, Project
from annotator.queries.distant import distant_set, usual_reach
from annotator.queries.training import Snapshot, active_version, snapshot
from extraction import scoring
from extraction.bag import settings as bag_settings
from extraction.bag import training as bag_training
from extraction.distant.watch import part
from extraction.joint import settings as joint_settings
from extraction.joint import training as joint_training
from extraction.model_folder import best_device
from extraction.types import EncoderUnavailableError, Progress, TooLittleDataError


@dataclass(frozen=True)
class Recipe:
    kind: ModelKind
    preset: str | None = None
    encoder: str | None = None
    seed: int = 0

    @property
    def preset_here(self) -> str:
        return self.preset or ("accurate" if best_device().type == "cuda" else "fast")


def train(
    project: Project, user: User | None, recipe: Recipe, progress: Progress, job: Job | None = None
) -> ModelVersion:
    require_something_to_learn(project)
    started_at = timezone.now()
    data = snapshot(project, recipe.kind)
    if recipe.kind == ModelKind.BAG:
        model = _fit_bag(project, recipe, data, started_at, progress)
    else:
        model = _fit_joint(project, recipe, data, progress)
    triples = sum(len(example.labels.triples) for example in data.validation)
    version = ModelVersion(
        project=project,
        kind=recipe.kind,
        preset=recipe.preset_here,
        trained_on=data.sizes(),
        scores=evaluate(project, model, progress),
        threshold_tuned=triples >= scoring.ENOUGH_VALIDATION_TRIPLES,
        job=job,
    )
    takes_over = not (version.threshold_tuned and _falls_behind(version, model, data, progress))
    archives.store(version, model, data)
    version.seconds = (timezone.now() - started_at).total_seconds()
    with writing(project):
        earlier = project.versions.filter(kind=recipe.kind).aggregate(last=Max("number", default=0))
        version.number = earlier["last"] + 1
        version.save()
        log(project, user, "train", kind=version.kind, number=version.number)
        if takes_over:
            activate(project, user, version)
    return version


def describe(version: ModelVersion) -> object:
    in_use = _("Version {number} is now in use.")
    set_aside = _("Version {number} scored clearly worse than the one in use, which stays.")
    return format_lazy(in_use if version.active else set_aside, number=version.number)


def _fit_bag(
    project: Project, recipe: Recipe, data: Snapshot, started_at: datetime, progress: Progress
) -> archives.Model:
    bag = bag_settings.settings_for(recipe.preset_here, project.text_language, recipe.seed)
    watch = part(partial(progress, "distant"), 0, bag_training.LABELLING_SHARE)
    labelled = distant_set(project, data, bag.reach, watch)
    if bag.reach == usual_reach(project):
        distant.keep(project, labelled, started_at)
    try:
        return bag_training.fit(labelled, data.validation, bag, progress)
    except TooLittleDataError as error:
        message = _("No sentence has both names of a known fact yet. Add text or facts.")
        raise RefusedError(message) from error


def _fit_joint(
    project: Project, recipe: Recipe, data: Snapshot, progress: Progress
) -> archives.Model:
    schema, language = project.catalogue.schema, project.text_language
    encoder = recipe.encoder or settings.ENCODER
    joint = joint_settings.settings_for(recipe.preset_here, language, encoder, recipe.seed)
    try:
        return joint_training.train(data.labelled, data.validation, schema, joint, progress)
    except TooLittleDataError as error:
        raise RefusedError(
            _("This model needs more fully labelled passages to learn from.")
        ) from error
    except EncoderUnavailableError as error:
        message = _(
            "The encoder {encoder} could not be downloaded or read. Set HF_ENDPOINT to a mirror, "
            "or TRIPLELOOM_ENCODER to a folder that holds it, and train again."
        )
        raise RefusedError(format_lazy(message, encoder=error.encoder)) from error


def _falls_behind(
    version: ModelVersion, model: archives.Model, data: Snapshot, progress: Progress
) -> bool:
    active = active_version(version.project, version.kind)
    if active is None:
        return False
    new, old = (
        list(map(scoring.count, data.validation, predictions(rival, data.validation, progress)))
        for rival in (model, archives.load(active))
    )
    return scoring.clearly_worse(new, old)
