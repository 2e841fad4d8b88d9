import time
from dataclasses import dataclass

from django.conf import settings
from django.contrib.auth.models import User
from django.db.models import Max
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from annotator.actions.base import RefusedError, log, writing
from annotator.actions.training import archives
from annotator.actions.training.evaluating import evaluate, predictions
from annotator.actions.training.requests import activate, require_something_to_learn
from annotator.models import Job, ModelKind, ModelVersion, Project
from annotator.queries.training import Snapshot, active_version, snapshot
from extraction import scoring
from extraction.bag import settings as bag_settings
from extraction.bag import training as bag_training
from extraction.joint import settings as joint_settings
from extraction.joint import training as joint_training
from extraction.model_folder import best_device
from extraction.types import EncoderUnavailableError, Progress, TooLittleDataError


@dataclass(frozen=True)
class Recipe:
    kind: ModelKind
    preset: str | None = None  # None: `accurate` on a GPU, else `fast`
    encoder: str | None = None
    seed: int = 0


def train(
    project: Project, user: User | None, recipe: Recipe, progress: Progress, job: Job | None = None
) -> ModelVersion:
    require_something_to_learn(project)
    started = time.monotonic()
    preset = recipe.preset or ("accurate" if best_device().type == "cuda" else "fast")
    data = snapshot(project, recipe.kind)
    model = _fit(project, recipe, preset, data, progress)
    triples = sum(len(example.labels.triples) for example in data.validation)
    version = ModelVersion(
        project=project,
        kind=recipe.kind,
        preset=preset,
        trained_on=data.sizes(),
        scores=evaluate(project, model, progress),
        threshold_tuned=triples >= scoring.ENOUGH_VALIDATION_TRIPLES,
        job=job,
    )
    takes_over = not (version.threshold_tuned and _falls_behind(version, model, data, progress))
    archives.store(version, model, data)
    version.seconds = time.monotonic() - started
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


def _fit(
    project: Project, recipe: Recipe, preset: str, data: Snapshot, progress: Progress
) -> archives.Model:
    schema, language = project.catalogue.schema, project.text_language
    try:
        if recipe.kind == ModelKind.BAG:
            bag = bag_settings.settings_for(preset, language, recipe.seed)
            corpus = data.labelled + data.unlabelled
            return bag_training.train(corpus, data.facts, data.validation, schema, bag, progress)
        encoder = recipe.encoder or settings.ENCODER
        joint = joint_settings.settings_for(preset, language, encoder, recipe.seed)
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
