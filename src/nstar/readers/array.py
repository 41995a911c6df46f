"""A two-dimensional array of measurements, such as a spectrogram."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from nstar.readers.rows import File
from nstar.readers.table import read_numbers

# Noise falls into this many rising or falling values less than once in 10^7 arrays.
_MIN_AXIS = 11


def read_array(path: File, sep: str | None = None, ignore: Iterable[str] = ()) -> np.ndarray:
    """With NaN for missing cells. A table's first column or row is left out if it is an axis, such as the times."""
    values = read_numbers(path, sep, ignore, allow_missing=True).values
    if Path(path).suffix.lower() == ".npy":
        return values
    row, column = _begins_with_axis(values), _begins_with_axis(values.T)
    for name, found in (("row", row), ("column", column)):
        if found:
            warnings.warn(f"{path}: the first {name} only rises or falls, like an axis, and was left out", stacklevel=2)
    return values[int(row) :, int(column) :]


def _begins_with_axis(values: np.ndarray) -> bool:
    """The corner may belong to the other axis."""
    steps = np.diff(values[:2, 1:])
    monotone = (steps > 0).all(axis=1) | (steps < 0).all(axis=1)
    return values.shape[1] > _MIN_AXIS and monotone.tolist() == [True, False]
