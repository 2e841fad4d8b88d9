"""Small line charts, laid out for parts/chart.html."""

from collections.abc import Sequence
from typing import Any, NamedTuple

WIDTH, HEIGHT = 440, 230
_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 14, 10, 40
SHARES = tuple((step / 4, f"{step / 4:g}") for step in range(5))

Ticks = Sequence[tuple[float, str]]  # the first and the last are the ends of the axis


class Line(NamedTuple):
    label: str
    points: Sequence[Sequence[float]]  # x, y, and perhaps the two ends of y's interval
    dotted: bool = False  # with a dot on each point


def chart(
    lines: Sequence[Line], x_label: str, x_ticks: Ticks, y_label: str, y_ticks: Ticks = SHARES
) -> dict[str, Any]:
    def x_of(value: float) -> int:
        return round(_LEFT + _share(value, x_ticks) * (WIDTH - _LEFT - _RIGHT))

    def y_of(value: float) -> int:
        return round(HEIGHT - _BOTTOM - _share(value, y_ticks) * (HEIGHT - _TOP - _BOTTOM))

    drawn = []
    for label, points, dotted in lines:
        placed = [(x_of(x), *map(y_of, ys)) for x, *ys in points]
        path = " ".join(f"{x},{y}" for x, y, *_ in placed)
        drawn.append({"label": label, "path": path, "dots": placed if dotted else []})
    return {
        "box": f"0 0 {WIDTH} {HEIGHT}",
        "lines": drawn,
        "x_label": x_label,
        "y_label": y_label,
        "x_ticks": [(x_of(value), text) for value, text in x_ticks],
        "y_ticks": [(y_of(value), text) for value, text in y_ticks],
    }


def _share(value: float, ticks: Ticks) -> float:
    low, high = ticks[0][0], ticks[-1][0]
    return (value - low) / (high - low or 1)
