"""A trained bag model: it extracts, and goes to and from a folder."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from extraction import model_folder
from extraction.bag.batches import Batcher
from extraction.bag.inference import Scores, score_bags
from extraction.bag.network import Ensemble
from extraction.bag.report import BagReport
from extraction.bag.settings import BagSettings
from extraction.bag.tokens import tokenise
from extraction.distant.candidates import Candidates
from extraction.distant.curation import Alias, Roots
from extraction.distant.finding import find_matches
from extraction.distant.matching import Matcher
from extraction.distant.watch import part
from extraction.types import (
    Entity,
    Example,
    Prediction,
    Progress,
    Schema,
    Supported,
    Triple,
    no_progress,
)

# A sentence supports its bag when it scores at least this share of the bag's best sentence.
SUPPORT = 0.5


@dataclass(frozen=True)
class _Description:
    schema: Schema
    settings: BagSettings
    threshold: float
    report: BagReport
    names: Sequence[Entity]
    aliases: Sequence[Alias]
    vocabulary: Sequence[str]


@dataclass
class BagModel:
    schema: Schema
    settings: BagSettings
    threshold: float
    report: BagReport
    matcher: Matcher
    aliases: Roots
    vocabulary: Sequence[str]
    ensemble: Ensemble

    def extract(
        self, texts: Sequence[str], min_score: float | None = None, progress: Progress = no_progress
    ) -> list[list[Prediction]]:
        """For each text, the occurrences that support a bag, each with the bag's score.

        Bags are formed over all the texts. Without `min_score` the model's threshold applies.
        """
        explained = self.explain(texts, min_score, progress)
        return [[Prediction(found.triple, found.score) for found in row] for row in explained]

    def explain(
        self, texts: Sequence[str], min_score: float | None = None, progress: Progress = no_progress
    ) -> list[list[Supported]]:
        """As `extract`, with each sentence's own score."""
        watch, settings = partial(progress, "predicting"), self.settings
        corpus = [Example(text) for text in texts]
        matches = find_matches(
            corpus, self.matcher, self.schema, settings.reach, part(watch, 0, 0.2)
        )
        candidates = Candidates.of(matches, texts, self.schema, self.aliases)
        tokens = tokenise(candidates, settings, part(watch, 0.2, 0.6))
        batcher = Batcher(candidates, tokens.in_vocabulary(self.vocabulary), settings)
        bags = np.arange(candidates.bag_count)
        scores = score_bags(self.ensemble, batcher, bags, part(watch, 0.6, 1))
        return _supporting(candidates, scores, self.threshold if min_score is None else min_score)

    def save(self, folder: Path) -> None:
        names, aliases = self.matcher.entities, sorted(self.aliases.items())
        description = _Description(
            self.schema, self.settings, self.threshold, self.report, names, aliases, self.vocabulary
        )
        model_folder.write(folder, description, self.ensemble)

    @classmethod
    def load(cls, folder: Path | str) -> "BagModel":
        saved = model_folder.read_description(Path(folder), _Description)
        ensemble = Ensemble(saved.settings, saved.schema, len(saved.vocabulary))
        model_folder.read_weights(Path(folder), ensemble)
        return cls(
            saved.schema,
            saved.settings,
            saved.threshold,
            saved.report,
            Matcher(saved.names),
            Roots(saved.aliases),
            saved.vocabulary,
            ensemble.to(model_folder.best_device()).eval(),
        )


def _supporting(candidates: Candidates, scores: Scores, min_score: float) -> list[list[Supported]]:
    schema = candidates.schema
    bag_scores = scores.bags[scores.bag_of]  # [instances, relations]
    believed = scores.sentences >= SUPPORT * scores.best_sentence[scores.bag_of]
    # A relation that the ontology forbids scores exactly 0.
    rows, relations = np.nonzero(believed & (bag_scores >= min_score) & (bag_scores > 0))
    found: list[dict[Triple, Supported]] = [{} for _ in candidates.texts]
    instances = scores.instances[rows]
    for (head, tail), passage, relation, score, sentence in zip(
        candidates.pairs(instances),
        candidates.passages_of(instances).tolist(),
        map(schema.relations.__getitem__, relations.tolist()),
        bag_scores[rows, relations].tolist(),
        scores.sentences[rows, relations].tolist(),
        strict=True,
    ):
        triple = schema.canonical(Triple(head, relation, tail))
        supported = Supported(triple, score, sentence)
        found[passage][triple] = max(supported, found[passage].get(triple, supported))
    return [sorted(triples.values()) for triples in found]
