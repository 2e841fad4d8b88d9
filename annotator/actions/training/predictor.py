"""A trained model as the app uses it: calibrated, and in the ontology's present words."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

from annotator.models import ModelVersion
from extraction.bag.model import BagModel
from extraction.calibration import Calibration
from extraction.joint.model import JointModel
from extraction.scoring import LOWEST_SCORE
from extraction.types import Prediction, Progress, Supported, Triple, no_progress

Model = JointModel | BagModel
Scored = TypeVar("Scored", Prediction, Supported)

# A proposal that is wrong more than three times in four costs a reviewer more than it saves.
WORTH_A_LOOK = 0.25


class Predictor:
    def __init__(self, model: Model, version: ModelVersion) -> None:
        self.model = model
        self.calibrate = Calibration(*version.calibration or ())
        self.threshold = self.calibrate(model.threshold)
        self.worth_proposing = max(self.threshold, WORTH_A_LOOK if version.calibration else 0)
        self.lowest = self.calibrate(min(LOWEST_SCORE, model.threshold))  # where curves begin
        catalogue = version.project.catalogue
        self._schema = catalogue.schema
        self._types, self._relations = (
            {name: terms.by_id[pk].name for name, pk in known.items() if pk in terms.by_id}
            for known, terms in (
                (version.terms["types"], catalogue.types),
                (version.terms["relations"], catalogue.relations),
            )
        )

    def extract(
        self, texts: Sequence[str], min_score: float | None = None, progress: Progress = no_progress
    ) -> list[list[Prediction]]:
        """Down to `min_score`, or else to the threshold."""
        found = self.model.extract(texts, self._raw(min_score), progress)
        return [list(self._present(row)) for row in found]

    def supported(
        self, texts: Sequence[str], min_score: float, progress: Progress
    ) -> list[list[Supported]]:
        assert isinstance(self.model, BagModel), "only a bag's sentences have scores of their own"
        found = self.model.explain(texts, self._raw(min_score), progress)
        return [list(self._present(row)) for row in found]

    def _raw(self, score: float | None) -> float | None:
        return None if score in (None, self.threshold) else self.calibrate.inverse()(score or 0)

    def _present(self, found: Sequence[Scored]) -> Iterator[Scored]:
        for scored in found:
            head, relation, tail = scored.triple
            head, tail = (end._replace(type=self._types.get(end.type, "")) for end in (head, tail))
            triple = Triple(head, self._relations.get(relation, ""), tail)
            if self._schema.allows(head.type, triple.relation, tail.type):
                triple = self._schema.canonical(triple)
                yield scored._replace(triple=triple, score=self.calibrate(scored.score))
