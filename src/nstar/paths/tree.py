"""The GLRT on the binary tree with n levels, without simulation.

The survival functions of the largest sum, S on noise and A with a planted path, obey
S <- phi_0 * (2 S - S^2) and A <- phi_mu * (A + S - A S). The convolutions are direct sums: an FFT, or working with
distribution functions, would lose the far tail that pulls the front.
"""

import math

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.optimize import brentq
from scipy.special import ndtr

LIMIT = math.sqrt(2 * math.log(2))
_STEP, _REACH = 0.25, 12


class TreeTest:
    def __init__(self, n: int, alpha: float) -> None:
        # Sums further right than this have no way back to the critical value.
        self._grid = np.arange(-_REACH, LIMIT * n + _REACH * (math.sqrt(n) + 1), _STEP)
        self._nulls = [ndtr(-self._grid)]
        for _ in range(n - 1):
            self._nulls.append(_add_normal(self._nulls[-1] * (2 - self._nulls[-1]), 0.0))
        survival = CubicSpline(self._grid, self._nulls[-1])
        self.critical = brentq(lambda x: survival(x) - alpha, self._grid[0], self._grid[-1])

    def power(self, mu: float) -> float:
        planted = ndtr(mu - self._grid)
        for null in self._nulls[:-1]:
            planted = _add_normal(planted + null - planted * null, mu)
        return float(CubicSpline(self._grid, planted)(self.critical))

    def critical_signal(self, goal: float) -> float:
        low, high = 1.0, 1.25
        while self.power(low) > goal:
            low, high = low - 0.25, low
        while self.power(high) < goal:
            low, high = high, high + 0.25
        return brentq(lambda mu: self.power(mu) - goal, low, high, xtol=1e-6)


def _add_normal(survival: np.ndarray, mean: float) -> np.ndarray:
    """The survival function after adding N(mean, 1). It is 1 left of the grid and 0 right of it."""
    half = round((_REACH + abs(mean)) / _STEP)
    density = np.exp(-((np.arange(-half, half + 1) * _STEP - mean) ** 2) / 2)
    return np.convolve(np.concatenate([np.ones(half), survival, np.zeros(half)]), density / density.sum(), "valid")
