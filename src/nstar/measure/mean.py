"""The mean of independent trials, with its 95% interval."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

Z95 = 1.959963984540054


class Mean(NamedTuple):
    value: float
    low: float
    high: float
    stderr: float
    trials: int


def mean(scores: ArrayLike) -> Mean:
    """Wilson's interval for booleans, else the normal one. A single number has no interval."""
    values = np.ravel(scores)
    trials, value = len(values), float(values.mean())
    if values.dtype == bool:
        variance, pull = value * (1 - value) / trials, Z95**2 / trials
        centre = (value + pull / 2) / (1 + pull)
        half = Z95 * math.sqrt(variance + pull / (4 * trials)) / (1 + pull)
        low, high = max(0.0, min(value, centre - half)), min(1.0, max(value, centre + half))
        return Mean(value, low, high, math.sqrt(variance), trials)
    stderr = float(values.std(ddof=1)) / math.sqrt(trials) if trials > 1 else math.nan
    return Mean(value, value - Z95 * stderr, value + Z95 * stderr, stderr, trials)
