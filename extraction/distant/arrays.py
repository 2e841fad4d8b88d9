"""Tables are columns of numbers, since a million sentences do not fit as Python objects."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.signedinteger]
Flags = NDArray[np.bool_]
Floats = NDArray[np.floating]


def starts_of(lengths: Ints) -> Ints:
    """Where each run begins, when runs of these lengths are laid end to end."""
    return np.cumsum(lengths) - lengths


def unroll(lengths: Ints) -> tuple[Ints, Ints]:
    """For each item of such runs: which run it is in, and its place in that run."""
    run = np.repeat(np.arange(len(lengths)), lengths)
    return run, np.arange(len(run)) - starts_of(lengths)[run]
