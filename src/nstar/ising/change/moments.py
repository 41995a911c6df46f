"""Permutation tests on the mean products x_u x_v, with no fitting. They react to any change, fields included."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed
from nstar.ising.change.splits import Pool
from nstar.ising.counts import Counts
from nstar.measure.resampling import p_value


@dataclass(frozen=True)
class MomentTest:
    """The largest |z| and the sum of z^2 over all pairs, with their p-values for equal distributions."""

    max_z: float
    sum_z2: float
    p_max_z: float
    p_sum_z2: float


def moment_test(
    first: ArrayLike | Counts,
    second: ArrayLike | Counts,
    permutations: int = 999,
    paired: bool = False,
    rng: Seed = None,
) -> MomentTest:
    pool, rng = Pool.of(first, second, paired), np.random.default_rng(rng)
    statistics = moment_statistics(pool, np.vstack([pool.first, pool.draw(permutations, rng)]))
    return MomentTest(*statistics[0].tolist(), *p_value(statistics[0], statistics[1:]).tolist())


def moment_statistics(pool: Pool, splits: np.ndarray) -> np.ndarray:
    """max |z| and sum z^2 of each split. z is the difference of a pair's mean products over its pooled error."""
    pooled = moment_sums(pool, pool.total) / pool.total.sum()
    np.fill_diagonal(pooled, 1)
    variances = (1 - pooled**2) * (1 / pool.sizes[0] + 1 / pool.sizes[1])
    precisions = np.divide(1, variances, out=np.zeros_like(variances), where=variances > 0)
    squares = (moment_gaps(pool, split) ** 2 * precisions for split in splits)
    return np.array([(np.sqrt(each.max()), each.sum() / 2) for each in squares])


def moment_gaps(pool: Pool, split: np.ndarray) -> np.ndarray:
    """The first group's mean of x_u x_v less the second's, with that of x_u on the diagonal."""
    ones, twos = map(float, pool.sizes)
    # Whole-number weights sum exactly, so that equal gaps tie.
    return moment_sums(pool, split * twos - (pool.total - split) * ones) / (ones * twos)


def moment_sums(pool: Pool, weights: np.ndarray) -> np.ndarray:
    """The weighted sum over states of x_u x_v, with that of x_u on the diagonal."""
    sums = (pool.spins.T * weights) @ pool.spins
    np.fill_diagonal(sums, weights @ pool.spins)
    return sums
