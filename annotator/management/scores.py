from collections.abc import Iterator
from typing import Any

from annotator.queries.corpus import EVALUATION

_FIGURES = "precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f} on {triples} triples"


def score_lines(scores: dict[str, Any]) -> Iterator[str]:
    for split in EVALUATION:
        if scores[split] is None:
            yield f"{split}: no complete passages yet"
            continue
        yield f"{split}: {_FIGURES.format_map(scores[split])}"
        for relation, figures in scores[split]["relations"].items():
            if figures["triples"]:
                yield f"  {relation}: {_FIGURES.format_map(figures)}"
    if (distant := scores.get("distant")) and distant["auc"] is not None:
        yield f"held-out bags: AUC {distant['auc']:.3f}"
