from collections.abc import Iterator
from typing import Any

from annotator.queries.corpus import EVALUATION

_FIGURES = (
    "precision {precision:.3f}, recall {recall:.3f}, "
    "F1 {f1:.3f} ({f1_interval[0]:.2f} to {f1_interval[1]:.2f}) on {triples} triples"
)
_BREAKDOWNS = {
    "relations": "{}",
    "overlaps": "overlap {}",
    "triple_counts": "{} to a passage",
    "sweep": "threshold {}",
}


def score_lines(scores: dict[str, Any], in_full: bool = False) -> Iterator[str]:
    for split in EVALUATION:
        if scores[split] is None:
            yield f"{split}: no complete passages yet"
            continue
        yield f"{split}: {_FIGURES.format_map(scores[split])}"
        for breakdown in _BREAKDOWNS if in_full else ["relations"]:
            for name, figures in scores[split][breakdown].items():
                if figures["triples"]:
                    yield f"  {_BREAKDOWNS[breakdown].format(name)}: {_FIGURES.format_map(figures)}"
        if in_full:
            yield f"  area under the precision-recall curve: {scores[split]['area']:.3f}"
    if ranking := scores.get("distant", {}).get("held_out"):
        figures = {"AUC": ranking["auc"]} | {
            f"P@{n}": p for n, p in ranking["precision_at"].items()
        }
        if ranking["mean_precision"] is not None:
            figures["mean"] = ranking["mean_precision"]
        listed = ", ".join(f"{name} {figure:.3f}" for name, figure in figures.items())
        yield f"held-out bags, against the graph's labels: {listed}"
