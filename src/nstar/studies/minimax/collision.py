"""The collision tester of uniformity: too many pairs of equal symbols speak against it."""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.measure.resampling import p_value
from nstar.studies.minimax.uniformity import Samples, draw_counts

_COUNTS_AT_ONCE = 10**6


def estimate(data: Samples) -> np.ndarray:
    """Rejects halfway between the mean under the uniform law and the least mean at the given distance."""
    return collisions(data.counts) > math.comb(data.size, 2) * (1 + 2 * data.distance**2) / data.counts.shape[1]


def collisions(counts: csr_array) -> np.ndarray:
    return (counts.power(2, dtype=float).sum(axis=1) - counts.sum(axis=1)) / 2


def uniformity_p_value(counts: ArrayLike, resamples: int = 999, rng: Seed = None) -> float:
    """For one's own count of every possible symbol, zeros included, against simulated uniform samples."""
    seen, rng = np.asarray(counts, dtype=float), np.random.default_rng(rng)
    if seen.ndim != 1 or not (np.isfinite(seen) & (seen >= 0) & (seen == seen.round())).all():
        raise InputError("counts must be one whole number, 0 or more, for each possible symbol")
    size, cells = int(seen.sum()), len(seen)
    if min(size, cells) < 2 or resamples < 1:
        raise InputError("the test needs two possible symbols, two observations and one resample, or more")
    batch = max(1, _COUNTS_AT_ONCE // min(size, cells))
    null = [
        collisions(draw_counts(size, cells, np.zeros(1, int), np.zeros(min(batch, resamples - done)), rng))
        for done in range(0, resamples, batch)
    ]
    return float(p_value(collisions(csr_array(seen[None]))[0], np.concatenate(null)))
