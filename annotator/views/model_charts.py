"""The charts of the models pages."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from annotator.models import ModelVersion, Split
from annotator.queries.corpus import EVALUATION
from annotator.views.charts import SHARES, Line, chart

_MOST_TICKS = 12


def over_versions(versions: Sequence[ModelVersion]) -> dict[str, Any] | None:
    """Of one model, oldest first."""
    lines = []
    for shift, split in zip((-0.04, 0.04), EVALUATION, strict=True):
        scored = [(v.number, v.scores[split]) for v in versions if v.scores[split]]
        points = [(number + shift, s["f1"], *s["f1_interval"]) for number, s in scored]
        lines += [Line(str(Split(split).label), points, dotted=True)] if points else []
    if not lines or len(versions) < 2:
        return None
    ticks = [(v.number, f"v{v.number}") for v in versions[:: 1 + len(versions) // _MOST_TICKS]]
    ends = (versions[0].number - 0.5, ""), (versions[-1].number + 0.5, "")
    return chart(lines, _("Version"), [ends[0], *ticks, ends[1]], "F1")


def precision_recall(version: ModelVersion) -> dict[str, Any] | None:
    lines = [
        Line(f"{Split(split).label} ({scores['area']:.2f})", scores["curve"])
        for split in EVALUATION
        if (scores := version.scores[split])
    ]
    return chart(lines, _("Recall"), SHARES, _("Precision")) if lines else None


def loss_curve(losses: Sequence[float]) -> dict[str, Any] | None:
    if len(losses) < 2:
        return None
    top = max(losses)
    steps = [(0.0, ""), (len(losses) - 1.0, "")]
    heights = [(top * share, f"{top * share:.2g}") for share in (0, 0.5, 1)]
    return chart([Line("", list(enumerate(losses)))], _("Steps"), steps, _("Loss"), heights)
