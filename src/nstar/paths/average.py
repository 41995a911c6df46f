"""The weighted average statistic (WAS): the sum of the rows' means. It is exactly normal."""

import math

import numpy as np
from scipy.special import ndtr, ndtri

from nstar.paths.layout import Layout


def weighted_average(layout: Layout, field: np.ndarray) -> float:
    layout.check(field)
    return float(np.add.reduceat(field, layout.offsets[:-1]) @ (1 / layout.widths))


def variance(layout: Layout) -> float:
    """Also the mean under every directed path of signal 1."""
    return float((1 / layout.widths).sum())


def power(layout: Layout, mu: float, alpha: float) -> float:
    return float(ndtr(mu * math.sqrt(variance(layout)) + ndtri(alpha)))


def critical_signal(layout: Layout, alpha: float, goal: float) -> float:
    return float(ndtri(goal) - ndtri(alpha)) / math.sqrt(variance(layout))
