"""The quadratic statistic T: the sum of X X' / distance over pairs of nodes. The talk's Q_n is 2 T."""

import math
from typing import Any

import numpy as np
from scipy import fft
from scipy.optimize import brentq
from scipy.special import ndtri

from nstar.paths.layout import Layout
from nstar.paths.pair_form import PairForm, doubled


class Quadratic:
    """Over the pairs that one directed path can visit, at their distance in rows.

    If `isotropic`, over all pairs, at the distance max(|i - i'|, |j - j'|); this serves undirected paths.
    """

    def __init__(self, lattice: Layout, isotropic: bool = False, dtype: Any = np.float32) -> None:
        self._lattice, self._dtype = lattice, dtype
        n, width = lattice.shape
        if isotropic:
            padded = doubled(n), doubled(width)
            down, across = (np.rint(fft.fftfreq(length) * length) for length in padded)
            distance = np.maximum(np.abs(down[:, None]), np.abs(2 * across - down[:, None]))
            distance[0, 0] = np.inf
            weights = (0.5 / distance).astype(dtype)
            squared = PairForm(0.5 / distance**2, padded)
            self.null_variance = float(squared(lattice.inside.astype(float)))
        else:
            # A directed pair that would wrap around the columns has left the last row.
            padded = doubled(n), fft.next_fast_len(width, real=True)
            weights = np.tri(n, dtype=dtype)
            weights[0] = 0
            weights[1:] /= np.arange(1, n, dtype=dtype)[:, None]
            self.null_variance = null_variance(lattice)
        self._form = PairForm(weights, padded)

    def __call__(self, field: np.ndarray) -> float:
        self._lattice.check(field)
        return float(self._form(self._lattice.unpack(field.astype(self._dtype, copy=False))))

    def gradient(self, nodes: np.ndarray) -> np.ndarray:
        """g, such that a signal mu on these nodes adds mu g . X + mu^2 sum(g[nodes]) / 2."""
        indicator = np.zeros(self._lattice.shape, self._dtype)
        indicator[self._lattice.coordinates(nodes)] = 1
        return self._lattice.pack(self._form.gradient(indicator))

    def added_variance(self, nodes: np.ndarray) -> float:
        """v: under this path the variance is the null's plus mu^2 v."""
        return float(np.square(self.gradient(nodes)).sum(dtype=float))


def null_variance(lattice: Layout) -> float:
    distance = np.arange(1.0, lattice.rows)
    return float(((distance + 1) / distance**2) @ lattice.offsets[-2:0:-1])


def unit_mean(n: int) -> float:
    """m = n (H_n - 1): the mean of T under every directed path is mu^2 m."""
    return n * float((1 / np.arange(2, n + 1)).sum())


def normal_critical_signal(lattice: Layout, added_variance: float, alpha: float, goal: float) -> float:
    """What the critical signal would be if T were normal."""
    mean, variance = unit_mean(lattice.rows), null_variance(lattice)

    def margin(mu: float) -> float:
        spread = math.sqrt(variance + mu * mu * added_variance)
        return mu * mu * mean + ndtri(alpha) * math.sqrt(variance) - ndtri(goal) * spread

    return brentq(margin, 0, 1e6)
