"""What distant labelling made, and how well the model ranks the bags that it has not seen."""

from dataclasses import dataclass

from sklearn.metrics import average_precision_score

from extraction.distant.arrays import Flags, Floats
from extraction.distant.labelling import DistantSet


@dataclass(frozen=True)
class BagReport:
    sentences: int  # that have an instance
    instances: int
    bags: int
    na_share: float  # of the bags
    bags_by_relation: dict[str, int]
    auc: float | None  # on the held-out quarter of the bags, against their distant labels

    @classmethod
    def of(cls, labelled: DistantSet, auc: float | None) -> "BagReport":
        candidates, holds = labelled.candidates, labelled.holds
        counts = holds.sum(axis=0).tolist()
        return cls(
            sentences=len(candidates.sentences.start),
            instances=len(candidates.instances.bag),
            bags=candidates.bag_count,
            na_share=1 - float(holds.any(axis=1).mean()),
            bags_by_relation=dict(zip(candidates.schema.relations, counts, strict=True)),
            auc=auc,
        )


def area_under_curve(truth: Flags, scores: Floats) -> float | None:
    """Average precision over (pair, relation). Undefined where nothing is true."""
    return float(average_precision_score(truth.ravel(), scores.ravel())) if truth.any() else None
