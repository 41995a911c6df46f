"""n*: the size at which a mean score crosses its target, with a 95% interval.

The interval holds every size at which a two-sided 5% test would not tell the mean score from the
target. Each test uses the independent replicates at one size, so it is valid however strongly nesting
ties the sizes together. No shape is assumed for the curve beyond interpolation between neighbours.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import isotonic_regression
from scipy.special import ndtri

from nstar.measure.mean import Z95


@dataclass(frozen=True)
class Target:
    """Reached when the mean of `measure` is at least `level` (at most, if not `rising`)."""

    level: float
    measure: str = "success"
    rising: bool = True


class Crossing(NamedTuple):
    """`value` is NaN if the crossing lies outside the sizes; an open end of the interval is 0 or inf."""

    value: float
    low: float
    high: float

    @property
    def censored(self) -> bool:
        return math.isnan(self.value)


def margins(scores: np.ndarray, target: Target) -> np.ndarray:
    """How far past the target each size is, from scores[size, trial], in three rows.

    The rows are the hopeful end of the interval, the estimate, and the cautious end. Rates are
    compared on the probit scale, where success curves are nearly straight in ln n.
    """
    trials, sign = scores.shape[1], 1 if target.rising else -1
    ends = Z95 * np.array([[1.0], [0.0], [-1.0]])
    means = isotonic_regression(scores.mean(axis=1), increasing=target.rising).x
    if scores.dtype != bool:
        stderr = scores.std(axis=1, ddof=1) / math.sqrt(trials) if trials > 1 else np.full(len(means), np.inf)
        return sign * (means - target.level) + np.where(ends != 0, stderr, 0.0) * ends
    levels = target.level - sign * ends * math.sqrt(target.level * (1 - target.level) / trials)
    # Rates of 0 and 1 get a finite probit, yet stay beyond every level that a rate can pass.
    inner = levels[(levels > 0) & (levels < 1)]
    edge = min(0.25 / trials, inner.min() / 2, (1 - inner.max()) / 2)
    return sign * (ndtri(np.clip(means, edge, 1 - edge)) - ndtri(np.clip(levels, 0, 1)))


def crossing(sizes: Sequence[float], scores: np.ndarray, target: Target) -> Crossing:
    """From scores[size, trial] at increasing sizes. Boolean scores are rates; others are plain means."""
    hopeful, estimate, cautious = margins(scores, target)
    low, value, high = _root(sizes, hopeful, 0), _root(sizes, estimate, 0), _root(sizes, cautious, -1)
    # Where several sizes meet the target exactly, the first of them would be biased low.
    level = np.flatnonzero(np.abs(estimate) < 1e-12)
    if len(level) > 1 and estimate[0] < -1e-12:
        value = min(math.sqrt(sizes[level[0]] * sizes[level[-1]]), high)
    return Crossing(value if 0 < value < math.inf else math.nan, min(low, sizes[-1]), max(high, sizes[0]))


def _root(sizes: Sequence[float], margin: np.ndarray, which: int) -> float:
    """The first (0) or last (-1) size at which the margin rises through 0; 0 or inf if outside."""
    past = np.concatenate([[False], margin >= 0, [True]])
    above = np.flatnonzero(~past[:-1] & past[1:])[which]
    if above in (0, len(sizes)):
        return math.inf if above else 0.0
    share = margin[above - 1] / (margin[above - 1] - margin[above])
    return float(sizes[above - 1] * (sizes[above] / sizes[above - 1]) ** share)
