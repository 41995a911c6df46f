"""The likelihood-ratio test of uniformity against the mixture of paired alternatives.

It is an oracle, for it knows how the cells are paired: no tester that works for every alternative can beat it.
"""

import math

import numpy as np
from scipy.sparse import csr_array

from nstar.studies.minimax.uniformity import Samples


def estimate(data: Samples) -> np.ndarray:
    return log_ratios(data) > 0


def log_ratios(data: Samples) -> np.ndarray:
    """With e = 2 distance, a pair with counts (a, b) has the factor (1 - e^2)^((a + b) / 2) cosh((a - b) atanh e)."""
    counts, tilt = data.counts, 2 * data.distance
    signed = counts.data * (1 - 2 * (counts.indices & 1)) * math.atanh(tilt)
    pairs = csr_array((signed, counts.indices >> 1, counts.indptr.copy()), shape=counts.shape)
    pairs.sum_duplicates()
    size = np.abs(pairs.data)
    pairs.data = size + np.log((1 + np.exp(-2 * size)) / 2)
    return pairs.sum(axis=1) + data.size / 2 * math.log1p(-(tilt**2))
