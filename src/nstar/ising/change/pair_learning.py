"""The exact risk of learn-and-compare on the matching ensemble, when it is told which pairs may be edges.

It keeps a pair whose mean product is at least tanh(alpha / 2), in each of two data sets of n samples,
and reports a change if the two graphs differ in half of `changes` edges or more.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import binom

from nstar.ising.change.ensembles import RISK

_CHUNK = 512


def matching_risk(nodes: int, changes: int, alpha: float, samples: ArrayLike) -> np.ndarray:
    """Type I plus type II error at each size, under the worse of the two nulls: no edges, or the same ones."""
    n = np.asarray(samples)[..., None]
    needed = np.ceil(n * (1 + math.tanh(alpha / 2)) / 2)
    absent, present = (binom.sf(needed - 1, n, agree) for agree in (0.5, (1 + math.tanh(alpha)) / 2))
    among_changed = np.arange(changes + 1)
    rest_suffice = binom.sf((changes + 1) // 2 - among_changed - 1, nodes // 2 - changes, 2 * absent * (1 - absent))

    def alarm(one: np.ndarray, two: np.ndarray) -> np.ndarray:
        return (binom.pmf(among_changed, changes, one + two - 2 * one * two) * rest_suffice).sum(axis=-1)

    return np.maximum(alarm(absent, absent), alarm(present, present)) + 1 - alarm(absent, present)


def matching_samples(nodes: int, changes: int, alpha: float) -> int:
    """The first n with a risk of at most 1/2. The risk is not monotone, so every n is tried."""
    sizes = np.arange(1, _CHUNK + 1)
    while not (reached := matching_risk(nodes, changes, alpha, sizes) <= RISK).any():
        sizes += _CHUNK
    return int(sizes[reached][0])
