from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from annotator.actions.training.archives import Model
from annotator.models import Project
from annotator.queries.corpus import EVALUATION
from annotator.queries.training import evaluation_examples
from extraction import scoring
from extraction.bag.model import BagModel
from extraction.types import Example, Prediction, Progress


def evaluate(project: Project, model: Model, progress: Progress) -> dict[str, Any]:
    """Scores on the reserved passages that are complete by now. None for a split with none."""
    scores: dict[str, Any] = {"threshold": model.threshold}
    for split in EVALUATION:
        examples = evaluation_examples(project, split)
        found = predictions(model, examples, progress)
        scores[split.value] = None
        if examples:
            scores[split.value] = {
                "passages": len(examples),
                **_figures(scoring.score(examples, found)),
                "relations": {
                    relation: _figures(scoring.score(examples, found, relation))
                    for relation in project.catalogue.schema.relations
                },
            }
    if isinstance(model, BagModel):
        scores["distant"] = asdict(model.report)
    return scores


def predictions(
    model: Model, examples: Sequence[Example], progress: Progress
) -> list[list[Prediction]]:
    texts = [example.text for example in examples]
    return model.extract(texts, progress=lambda _, done: progress("scoring", done))


def _figures(counts: scoring.Counts) -> dict[str, float]:
    shares = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
    return {"triples": counts.expected, **{name: round(x, 4) for name, x in shares.items()}}
