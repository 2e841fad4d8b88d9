from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from annotator.actions.training.archives import Model
from annotator.models import Project
from annotator.queries.corpus import EVALUATION
from annotator.queries.training import evaluation_examples
from extraction import evaluation
from extraction.bag.model import BagModel
from extraction.scoring import LOWEST_SCORE
from extraction.types import Example, Prediction, Progress


def evaluate(project: Project, model: Model, progress: Progress) -> dict[str, Any]:
    """Scores on the reserved passages that are complete by now. None for a split with none."""
    scores: dict[str, Any] = {"threshold": model.threshold}
    for split in EVALUATION:
        examples = evaluation_examples(project, split)
        scores[split.value] = None
        if examples:
            found = predictions(model, examples, progress, min(LOWEST_SCORE, model.threshold))
            relations = project.catalogue.schema.relations
            report = asdict(evaluation.evaluate(examples, found, model.threshold, relations))
            scores[split.value] = report.pop("overall") | report
    if isinstance(model, BagModel):
        scores["distant"] = asdict(model.report)
    return scores


def predictions(
    model: Model, examples: Sequence[Example], progress: Progress, least: float | None = None
) -> list[list[Prediction]]:
    texts = [example.text for example in examples]
    return model.extract(texts, least, lambda _, done: progress("scoring", done))
