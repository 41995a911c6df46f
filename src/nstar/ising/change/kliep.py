"""Direct change estimation (KLIEP): the difference of two Ising models, without fitting either.

With f(x) the products x_u x_v, the change v = theta_X - theta_Y minimises
-mean_X v.f + log mean_Y exp(v.f) + penalty |v|_1 within a box (Liu et al., 2017).
It is not symmetric: the second group, Y, should be the more spread-out one.
"""

import math
import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.ising.change.moments import moment_gaps, moment_sums
from nstar.ising.change.splits import Pool
from nstar.ising.counts import Counts
from nstar.measure.resampling import critical_value

_LEVEL = 0.05
_RESIDUAL = 1e-7
_RESTARTS = 5


@dataclass(frozen=True)
class Change:
    """First minus second. From `largest_penalty` up, the estimate is exactly zero."""

    couplings: np.ndarray
    fields: np.ndarray
    objective: float
    penalty: float
    largest_penalty: float


def direct_change(
    first: ArrayLike | Counts,
    second: ArrayLike | Counts,
    penalty: float | None = None,
    *,
    fields: bool = False,
    box: float = 5.0,
    start: Change | None = None,
    permutations: int = 999,
    rng: Seed = None,
) -> Change:
    """Estimate the change in the couplings, and in the fields too if they may differ.

    The default penalty leaves the estimate at zero 95% of the time if the distributions are equal.
    Along a path of penalties, pass the last estimate as `start`.
    """
    pool = Pool.of(first, second)
    if penalty is None:
        penalty = null_penalty(pool, permutations, np.random.default_rng(rng), fields)
    if not (0 <= penalty < math.inf and 0 < box < math.inf):
        raise InputError(f"the penalty must be at least 0 and the box above 0, not {penalty} and {box}")
    free, largest = np.triu_indices(pool.size, 0 if fields else 1), largest_penalty(pool, pool.first, fields)
    matrix, objective = np.zeros((pool.size, pool.size)), 0.0
    if penalty < largest:
        guess = matrix if start is None else start.couplings + np.diag(start.fields)
        matrix[free], objective = _minimise(pool, free, penalty, box, guess[free])
    if np.abs(matrix).max() >= box:
        warnings.warn(
            f"a change reached the limit of {box:g}, which sets its size: the second group has too few states like "
            "the first's. Swap the groups or raise the penalty",
            stacklevel=2,
        )
    couplings = np.triu(matrix, 1)
    return Change(couplings + couplings.T, matrix.diagonal().copy(), objective, penalty, largest)


def largest_penalty(pool: Pool, split: np.ndarray, fields: bool = False) -> float:
    gaps = np.abs(moment_gaps(pool, split))
    if not fields:
        np.fill_diagonal(gaps, 0)
    return float(gaps.max())


def null_penalty(pool: Pool, permutations: int, rng: np.random.Generator, fields: bool = False) -> float:
    """The permutation quantile of `largest_penalty` that it exceeds with probability 5% at most."""
    penalties = [largest_penalty(pool, split, fields) for split in pool.draw(permutations, rng)]
    return float(critical_value(np.array(penalties), _LEVEL))


def first_edges(pool: Pool) -> np.ndarray:
    """Marks the pair that leaves zero first as the penalty falls, or all that tie."""
    gaps = np.abs(moment_gaps(pool, pool.first))
    np.fill_diagonal(gaps, -1)
    return gaps == gaps.max()


def _minimise(pool: Pool, free: tuple, penalty: float, box: float, guess: np.ndarray) -> tuple[np.ndarray, float]:
    """Split into its positive and negative parts, the problem is smooth and has only bounds."""
    target, second = moment_sums(pool, pool.first)[free] / pool.sizes[0], pool.total - pool.first
    matrix = np.zeros((pool.size, pool.size))

    def objective(parts: np.ndarray) -> tuple[float, np.ndarray]:
        matrix[free] = change = np.subtract(*parts.reshape(2, -1))
        scores = ((pool.spins @ np.triu(matrix, 1) + matrix.diagonal()) * pool.spins).sum(axis=1)
        scores[second == 0] = -np.inf
        weights = second * np.exp(scores - scores.max())
        slope = moment_sums(pool, weights)[free] / weights.sum() - target
        value = scores.max() + math.log(weights.sum() / pool.sizes[1]) - change @ target + penalty * parts.sum()
        return value, np.concatenate([penalty + slope, penalty - slope])

    parts = np.clip(np.concatenate([guess, -guess]), 0, box)
    options = {"ftol": 0, "gtol": _RESIDUAL / 10, "maxcor": 30}
    for _ in range(_RESTARTS):
        found = minimize(objective, parts, jac=True, method="L-BFGS-B", bounds=[(0, box)] * len(parts), options=options)
        parts = found.x
        residual = np.abs(np.clip(parts - found.jac, 0, box) - parts).max()
        if residual < _RESIDUAL:
            break
    else:
        warnings.warn(f"the estimate of the change stopped at an optimality residual of {residual:.1e}", stacklevel=3)
    return np.subtract(*parts.reshape(2, -1)), float(found.fun)
