"""How often each variable is +1 in each group, tested apart from the couplings."""

from typing import NamedTuple

import numpy as np

from nstar.ising.change.corrections import adjust
from nstar.ising.change.splits import Pool


class Tests(NamedTuple):
    """A family of tests: each one's value in the two groups, and its raw and adjusted p-value."""

    first: np.ndarray
    second: np.ndarray
    p: np.ndarray
    p_adjusted: np.ndarray


def prevalence_tests(pool: Pool) -> Tests:
    """Fisher's exact test, or McNemar's for pairs, as twice the smaller tail; adjusted by Holm's method."""
    # It takes longer to import than all the rest of nstar.ising.
    from scipy.stats import binom, hypergeom

    up, (n1, n2) = pool.spins > 0, pool.sizes
    first, pooled = pool.first @ up, pool.total @ up
    if pool.pairs is None:
        tail = np.minimum(*(hypergeom.sf(k - 1, n1 + n2, pooled, n) for k, n in ((first, n1), (pooled - first, n2))))
    else:
        before, after, people = pool.pairs
        falls, rises = people @ (up[before] > up[after]), people @ (up[before] < up[after])
        tail = binom.cdf(np.minimum(falls, rises), falls + rises, 0.5)
    p = np.minimum(2 * tail, 1)
    return Tests(first / n1, (pooled - first) / n2, p, adjust(p, "holm"))
