"""From a corpus and a seed graph to a trained model."""

from collections.abc import Collection, Sequence
from functools import partial

import numpy as np
import torch

from extraction.bag.batches import Batcher
from extraction.bag.fitting import Fitting
from extraction.bag.inference import score_bags
from extraction.bag.lessons import Lessons
from extraction.bag.model import BagModel
from extraction.bag.network import Ensemble
from extraction.bag.report import BagReport, Ranking
from extraction.bag.settings import BagSettings
from extraction.bag.tokens import tokenise
from extraction.bag.vectors import start_word_vectors
from extraction.distant.labelling import DistantSet, label
from extraction.distant.watch import as_progress, part, paused
from extraction.loss_curve import OnLoss
from extraction.model_folder import best_device
from extraction.scoring import best_threshold
from extraction.types import Example, Fact, Progress, Schema, TooLittleDataError, no_progress

LABELLING_SHARE = 0.4  # of the stage "distant"; the rest is cutting sentences into tokens


def train(
    corpus: Sequence[Example],
    facts: Collection[Fact],
    validation: Sequence[Example],
    schema: Schema,
    settings: BagSettings,
    progress: Progress = no_progress,
) -> BagModel:
    """`validation` only sets the threshold. Names come from the facts and the corpus's labels."""
    watch = part(partial(progress, "distant"), 0, LABELLING_SHARE)
    return fit(label(corpus, facts, schema, settings.reach, watch), validation, settings, progress)


def fit(
    labelled: DistantSet,
    validation: Sequence[Example],
    settings: BagSettings,
    progress: Progress,
    on_loss: OnLoss | None = None,
) -> BagModel:
    distant, training = partial(progress, "distant"), partial(progress, "training")
    candidates = labelled.candidates
    schema = candidates.schema.without_untaught(labelled.added, labelled.taught_kinds())
    lessons = Lessons.of(labelled)
    held_out = labelled.held_out_bags(settings.seed)
    kept = ~held_out[lessons.bag]
    if not lessons.positive.any():
        raise TooLittleDataError("No sentence mentions both ends of a known fact yet.")
    if not lessons.positive[kept].any():  # people have denied every sentence of the other facts
        held_out[:], kept[:] = False, True
    tokens = tokenise(candidates, settings, part(distant, LABELLING_SHARE, 1)).without_rare()
    batcher = Batcher(candidates, tokens, settings)

    with torch.random.fork_rng(range(torch.cuda.device_count())):
        torch.manual_seed(settings.seed)
        ensemble = Ensemble(settings, schema, len(tokens.vocabulary)).to(best_device())
        start_word_vectors(ensemble, tokens, settings, partial(progress, "vectors"))
        fitting = Fitting(ensemble, batcher, lessons, training, on_loss)
        opening_epochs = settings.epochs - settings.closing_epochs
        fitting.run(opening_epochs, kept)
        waiting = paused(training, opening_epochs / settings.epochs)
        scores = score_bags(ensemble, batcher, np.flatnonzero(held_out), waiting)
        fitting.run(settings.closing_epochs, np.ones_like(kept))

    ranking = Ranking.of(labelled.holds[held_out], scores.bags)
    report = BagReport(len(candidates.instances.bag), candidates.bag_count, ranking)
    threshold = settings.default_threshold
    model = BagModel(
        schema,
        settings,
        threshold,
        report,
        labelled.matcher,
        labelled.aliases,
        tokens.vocabulary,
        ensemble,
    )
    texts = [example.text for example in validation]
    predictions = model.extract(texts, 0.0, as_progress(partial(progress, "scoring")))
    model.threshold = best_threshold(validation, predictions, threshold)
    return model
