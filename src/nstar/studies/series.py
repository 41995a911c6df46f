"""Pick curves out of a table of results, and fit their slopes."""

import math
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike


def rows_with(table: pd.DataFrame, **labels: Any) -> pd.DataFrame:
    return table[(table[list(labels)] == pd.Series(labels)).all(axis=1)]


def values_along(table: pd.DataFrame, x: str, **labels: Any) -> pd.Series:
    """The values of the rows with these labels, in order of the column `x`, which is their index."""
    return rows_with(table, **labels).set_index(x).value.sort_index()


def slope(x: ArrayLike, y: ArrayLike, fewest: int = 2) -> float:
    """By least squares; NaN with fewer than `fewest` points, or if a value is missing."""
    xs, ys = np.asarray(x, float), np.asarray(y, float)
    if len(xs) < fewest:
        return math.nan
    centred = xs - xs.mean()
    return float(centred @ (ys - ys.mean()) / (centred @ centred))


def exponent(curve: pd.Series, fewest: int = 2) -> float:
    """The slope against the index on log-log axes."""
    return slope(np.log(curve.index.to_numpy(float)), np.log(curve), fewest)
