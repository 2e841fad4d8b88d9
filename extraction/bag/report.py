"""How well a model ranks bags: what the paper reports (section 5)."""

from dataclasses import dataclass
from statistics import mean

import numpy as np
from sklearn.metrics import average_precision_score, precision_recall_curve

from extraction.distant.arrays import Flags, Floats
from extraction.evaluation import CURVE_POINTS

TOPS = (100, 200, 300)


@dataclass(frozen=True)
class Ranking:
    auc: float  # average precision over (pair, relation)
    precision_at: dict[int, float]  # among the best N, for each N that there are enough for
    mean_precision: float | None
    curve: list[tuple[float, float]]  # recall, precision

    @classmethod
    def of(cls, truth: Flags, scores: Floats) -> "Ranking | None":
        """None where nothing is true."""
        truth, scores = truth.ravel(), scores.ravel()
        if not truth.any():
            return None
        hits = truth[np.lexsort((truth, -scores))]  # a tie counts against the model
        tops = {n: float(hits[:n].mean()) for n in TOPS if n <= len(hits)}
        precision, recall, _ = precision_recall_curve(truth, scores)
        # The last point of each recall has its best precision. The very last is a convention.
        steps = np.flatnonzero(np.diff(recall))[::-1]
        shown = steps[:: 1 + len(steps) // CURVE_POINTS]
        return cls(
            auc=float(average_precision_score(truth, scores)),
            precision_at=tops,
            mean_precision=mean(tops.values()) if len(tops) == len(TOPS) else None,
            curve=[(round(float(recall[i]), 4), round(float(precision[i]), 4)) for i in shown],
        )


@dataclass(frozen=True)
class BagReport:
    instances: int
    bags: int
    held_out: Ranking | None  # of a quarter of the bags, against their distant labels
