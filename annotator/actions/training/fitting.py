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
from annotator.actions.jobs.failures import reconnect
from annotator.actions.training import archives
from annotator.actions.training.continuing import starting_point
from annotator.actions.training.devices import turn_to_train
from annotator.actions.training.evaluating import (
    errors,
    evaluate_further,
    fit_calibration,
    predictions,
)
from annotator.actions.training.predictor import Model, Predictor
from annotator.actions.training.requests import require_something_to_learn
from annotator.actions.training.versions import activate, prune_weights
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
from extraction.types import (
    EncoderUnavailableError,
    Example,
    Prediction,
    Progress,
    TooLittleDataError,
)


@dataclass(frozen=True)
class Recipe:
    kind: ModelKind
    preset: str | None = None
    encoder: str | None = None
    seed: int = 0
    may_continue: bool = False  # from the active joint extractor

    @property
    def preset_here(self) -> str:
        return self.preset or ("accurate" if best_device().type == "cuda" else "fast")


def train(
    project: Project, user: User | None, recipe: Recipe, progress: Progress, job: Job | None = None
) -> ModelVersion:
    require_something_to_learn(project)
    archives.unload()
    with turn_to_train(progress):
        return _train(project, user, recipe, progress, job)


def _train(
    project: Project, user: User | None, recipe: Recipe, progress: Progress, job: Job | None
) -> ModelVersion:
    started_at = timezone.now()
    data = snapshot(project, recipe.kind)
    catalogue = project.catalogue
    version = ModelVersion(
        project=project,
        kind=recipe.kind,
        preset=recipe.preset_here,
        trained_on=data.sizes(),
        terms={
            "types": {term.name: term.pk for term in catalogue.types},
            "relations": {term.name: term.pk for term in catalogue.relations},
        },
        losses=job.losses if job else [],  # the job shows it as it grows
        job=job,
    )
    version.losses.clear()
    if recipe.kind == ModelKind.BAG:
        model = _fit_bag(version, recipe, data, started_at, progress)
    else:
        model = _fit_joint(version, recipe, data, progress)
    reconnect()
    takes_over = _score(version, model, data.validation, progress)
    archives.store(version, model, data)
    version.seconds = (timezone.now() - started_at).total_seconds()
    reconnect()
    project.ontology.refresh_from_db()  # `terms` carries the version through any edit since
    with writing(project):
        earlier = project.versions.filter(kind=recipe.kind).aggregate(last=Max("number", default=0))
        version.number = earlier["last"] + 1
        version.save()
        log(project, user, "train", kind=version.kind, number=version.number)
        if takes_over:
            activate(project, user, version)
        prune_weights(project, recipe.kind)
    return version


def describe(version: ModelVersion) -> object:
    in_use = _("Version {number} is now in use.")
    set_aside = _("Version {number} scored clearly worse than the one in use, which stays.")
    return format_lazy(in_use if version.active else set_aside, number=version.number)


def _fit_bag(
    version: ModelVersion, recipe: Recipe, data: Snapshot, started_at: datetime, progress: Progress
) -> Model:
    project = version.project
    bag = bag_settings.settings_for(recipe.preset_here, project.text_language, recipe.seed)
    watch = part(partial(progress, "distant"), 0, bag_training.LABELLING_SHARE)
    labelled = distant_set(project, data, bag.reach, watch)
    if bag.reach == usual_reach(project):
        distant.keep(project, labelled, started_at)
    try:
        return bag_training.fit(labelled, data.validation, bag, progress, partial(_note, version))
    except TooLittleDataError as error:
        message = _("No sentence has both names of a known fact yet. Add text or facts.")
        raise RefusedError(message) from error


def _fit_joint(version: ModelVersion, recipe: Recipe, data: Snapshot, progress: Progress) -> Model:
    schema, language = version.project.catalogue.schema, version.project.text_language
    encoder = recipe.encoder or settings.ENCODER
    joint = joint_settings.settings_for(recipe.preset_here, language, encoder, recipe.seed)
    start = starting_point(version, joint, data) if recipe.may_continue else None
    try:
        return joint_training.train(
            *(data.labelled, data.validation, schema, joint, progress),
            start=start,
            on_loss=partial(_note, version),
        )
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


def _note(version: ModelVersion, loss: float) -> None:
    version.losses.append(float(f"{loss:.4g}"))


def _score(
    version: ModelVersion, model: Model, validation: list[Example], progress: Progress
) -> bool:
    """Fills in the version's figures. Returns whether it is to take over."""
    project, raw = version.project, Predictor(model, version)
    triples = sum(len(example.labels.triples) for example in validation)
    version.threshold_tuned = triples >= scoring.ENOUGH_VALIDATION_TRIPLES
    found = predictions(raw, validation, progress, raw.lowest)
    if version.threshold_tuned:
        version.calibration = fit_calibration(project, raw, validation, found)
    predictor = Predictor(model, version)
    found = [[Prediction(t, predictor.calibrate(score)) for t, score in row] for row in found]
    version.scores = evaluate_further(project, predictor, validation, found, progress)
    found = scoring.at_least(found, predictor.threshold)
    version.errors = errors(validation, found)

    active = active_version(project, version.kind)
    if active is None or not version.threshold_tuned:
        return True
    rival = predictions(archives.load(active), validation, progress)
    new, old = (list(map(scoring.count, validation, rows)) for rows in (found, rival))
    version.scores["rival"] = {"number": active.number, "f1": scoring.Counts.total(old).f1}
    return not scoring.clearly_worse(new, old)
