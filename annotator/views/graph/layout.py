"""Where a picture's boxes go. The same graph always gives the same picture."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]  # [boxes, x and y]
Link = tuple[int, int]

_STRETCH = 1.9  # screens are wide, and so are names
_STAGE = np.array([900.0, 460.0])  # what fits a laptop's screen at full size
_BOXES_ON_THE_STAGE = 30
_GAP = np.array([22.0, 20.0])
_ROUNDS = 60


def around_the_first(sizes: Points, links: Sequence[Link]) -> Points:
    """Stress majorisation: distances on the page follow distances in the graph."""
    count = len(sizes)
    degrees = np.bincount(np.array(links, int).ravel(), minlength=count)
    wanted = np.full((count, count), np.inf)
    for first, second in links:
        # A hub's neighbours need a longer rim to stand on.
        length = 50 + 27 * np.sqrt(max(degrees[first], degrees[second], 3))
        wanted[first, second] = wanted[second, first] = length
    np.fill_diagonal(wanted, 0)
    for through in range(count):
        wanted = np.minimum(wanted, wanted[:, through, None] + wanted[through])
    apart = np.isinf(wanted)
    wanted[apart] = max(150, 0.7 * wanted[~apart].max())
    weights = (1 - np.eye(count)) / np.maximum(wanted, 1) ** 2

    # As complex numbers, which halves the arrays.
    at = _as_a_tree(count, links) * np.maximum(wanted[0], 1)
    for _ in range(_ROUNDS if count > 1 else 0):
        offsets = at[:, None] - at
        pushes = offsets * (weights * wanted / np.maximum(np.abs(offsets), 1e-6))
        at = (at + ((weights * at).sum(axis=1) + pushes.sum(axis=1)) / weights.sum(axis=1)) / 2
    at -= at[0]
    spread = ((at - at.mean()) ** 2).sum()
    if abs(spread) > 0.25 * (np.abs(at - at.mean()) ** 2).sum():  # a long picture lies flat
        at *= np.exp(-0.5j * np.angle(spread))
    points = np.column_stack([at.real * _STRETCH, at.imag])
    room = _STAGE * np.sqrt(max(1, count / _BOXES_ON_THE_STAGE))
    fit = np.clip(room / np.maximum(np.ptp(points, axis=0), 1), 0.55, 1.15)
    return _without_overlaps(points * fit, sizes)


def in_columns(sizes: Points, columns: Sequence[int]) -> Points:
    at, left, column_of = np.zeros_like(sizes), 0.0, np.array(columns)
    for column in range(column_of.max() + 1):
        rows = np.flatnonzero(column_of == column)
        width = sizes[rows, 0].max()
        at[rows, 0] = left + width / 2
        at[rows, 1] = (np.arange(len(rows)) - (len(rows) - 1) / 2) * 50
        left += width + 120
    return at


def _as_a_tree(count: int, links: Sequence[Link]) -> NDArray[np.complex128]:
    """A direction for each box, with every branch in a wedge of its own."""
    neighbours, children = defaultdict(list), defaultdict[int, list[int]](list)
    for first, second in links:
        neighbours[first].append(second)
        neighbours[second].append(first)
    reached: list[int] = []
    for origin in range(count):
        if origin not in reached:
            children[0] += [origin] * bool(origin)
            branch = [origin]
            for box in branch:
                children[box] += (new := sorted(set(neighbours[box]).difference(branch)))
                branch += new
            reached += branch
    leaves = np.ones(count)
    for box in reversed(reached):
        leaves[box] = max(1, leaves[children[box]].sum())
    starts = np.zeros(count)
    for box in reached:
        shares = leaves[children[box]]
        starts[children[box]] = starts[box] + np.cumsum(shares) - shares
    # The small turn keeps a chain from starting, and staying, on one line.
    turns = (starts + leaves / 2) / leaves[0] + np.sin(np.arange(count)) / 500
    return np.asarray(np.exp(2j * np.pi * (turns - 0.5 / leaves[0])))


def _without_overlaps(at: Points, sizes: Points) -> Points:
    """Each pair that overlaps is pushed apart the shorter way."""
    first, second = np.triu_indices(len(at), 1)
    room = (sizes[first] + sizes[second]) / 2 + _GAP
    for attempt in range(300):
        offsets = at[first] - at[second]
        depths = room - np.abs(offsets)
        pairs = np.flatnonzero((depths[:, 0] > 4) & (depths[:, 1] > 4))
        if not len(pairs):
            break
        axis = depths[pairs].argmin(axis=1)
        push = np.copysign(depths[pairs, axis] / 2, offsets[pairs, axis])
        np.add.at(at, (first[pairs], axis), push)
        np.add.at(at, (second[pairs], axis), -push)
        if attempt % 20 == 19:  # they are jammed
            at *= 1.04
    return at
