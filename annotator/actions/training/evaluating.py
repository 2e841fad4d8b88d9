"""A model against the reserved passages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from django.db.models import Exists, OuterRef, Q

from annotator.actions.training.predictor import Predictor
from annotator.models import Evidence, Project, Split
from annotator.models.bulk import chunks
from annotator.queries.claims import claims_of, statement_of
from annotator.queries.training import evaluation_examples
from extraction import calibration, evaluation, platt, scoring
from extraction.bag.model import BagModel
from extraction.calibration import Calibration
from extraction.scoring import Found
from extraction.types import Example, Prediction, Progress

MOST_ERRORS = 200


def evaluate(project: Project, predictor: Predictor, progress: Progress) -> dict[str, Any]:
    """Scores on the reserved passages that are complete by now."""
    validation = evaluation_examples(project, Split.VALIDATION)
    found = predictions(predictor, validation, progress, predictor.lowest)
    return evaluate_further(project, predictor, validation, found, progress)


def evaluate_further(
    project: Project,
    predictor: Predictor,
    validation: Sequence[Example],
    found: Found,
    progress: Progress,
) -> dict[str, Any]:
    """For a caller that has had the validation passages read already."""
    test = evaluation_examples(project, Split.TEST)
    on_test = predictions(predictor, test, progress, predictor.lowest)
    scores = {
        "threshold": predictor.threshold,
        Split.VALIDATION.value: _figures(project, predictor, validation, found),
        Split.TEST.value: _figures(project, predictor, test, on_test),
    }
    if isinstance(predictor.model, BagModel):
        scores["distant"] = asdict(predictor.model.report)
    return scores


def predictions(
    predictor: Predictor,
    examples: Sequence[Example],
    progress: Progress,
    least: float | None = None,
) -> list[list[Prediction]]:
    texts = [example.text for example in examples]
    return predictor.extract(texts, least, lambda _, done: progress("scoring", done))


def fit_calibration(
    project: Project, predictor: Predictor, examples: Sequence[Example], found: Found
) -> Calibration | None:
    return platt.fit(_as_queued(project, predictor, examples, found))


def errors(examples: Sequence[Example], found: Found) -> list[Any]:
    """[text, triple, score]; a missed triple has no score."""

    def each() -> Iterator[Any]:
        for example, row in zip(examples, found, strict=True):
            true = {triple.place for triple in example.labels.triples}
            proposed = {triple.place for triple, _ in row}
            judged = scoring.judged(example, row)
            yield from ((example.text, t, score) for t, score in judged if t.place not in true)
            missed = (t for t in sorted(example.labels.triples) if t.place not in proposed)
            yield from ((example.text, triple, None) for triple in missed)

    return list(islice(each(), MOST_ERRORS))


def _figures(
    project: Project, predictor: Predictor, examples: Sequence[Example], found: Found
) -> Any:
    if not examples:
        return None
    threshold, relations = predictor.threshold, project.catalogue.schema.relations
    report = asdict(evaluation.evaluate(examples, found, threshold, relations))
    queued = _as_queued(project, predictor, examples, scoring.at_least(found, threshold))
    report["calibration_error"] = calibration.calibration_error(queued) if queued else None
    return report.pop("overall") | report


def _as_queued(
    project: Project, predictor: Predictor, examples: Sequence[Example], found: Found
) -> calibration.Judged:
    """The bag model proposes only facts that it was not taught, and is far less sure of those."""
    if isinstance(predictor.model, BagModel):
        facts = (
            p.triple.fact_in(e.text) for e, row in zip(examples, found, strict=True) for p in row
        )
        claims = claims_of(project, [statement_of(fact, project.catalogue) for fact in facts])
        known, each = _taught(project, claims), iter(claims)
        found = [[prediction for prediction in row if next(each) not in known] for row in found]
    return list(scoring.judged_scores(examples, found))


def _taught(project: Project, claims: Iterable[int]) -> set[int]:
    own = Evidence.objects.filter(fact=OuterRef("pk"))
    taught = project.facts.filter(
        Exists(own.filter(Q(passage__split=Split.TRAIN) | Q(passage=None)))
    )
    return {
        claim
        for some in chunks(set(claims))
        for claim in taught.filter(claim__in=some).values_list("claim", flat=True)
    }
