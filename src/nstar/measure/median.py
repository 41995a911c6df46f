"""The median of independent trials, with an interval that assumes nothing about their law."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import bdtr

from nstar.measure.mean import Mean


def median(scores: ArrayLike) -> Mean:
    """Between the order statistics that hold it with probability at least 95%; fewer than 6 trials give none."""
    values = np.sort(np.ravel(scores).astype(float))
    trials = len(values)
    outer = int((bdtr(np.arange(trials), trials, 0.5) <= 0.025).sum())
    low, high = (values[outer - 1], values[-outer]) if outer else (math.nan, math.nan)
    return Mean(float(np.median(values)), float(low), float(high), math.nan, trials)
