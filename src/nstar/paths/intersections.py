"""Second-moment bounds. For a prior on paths, E_0 L^2 = E exp(mu^2 N), where two independent draws share N nodes."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq, newton
from scipy.special import logsumexp
from scipy.stats import binom

from nstar.bounds import second_moment
from nstar.bounds.bound import Bound
from nstar.jit import vector_kernel
from nstar.paths.layout import Layout, lattice

CRITICAL_SIGNAL = "critical_signal"
# Gaps between two walks that hold less than this share of the weight are dropped, which only lowers the moment.
_NEGLIGIBLE = 1e-18


class Pairs(ABC):
    """Two independent paths from one prior."""

    @abstractmethod
    def log_moment(self, mu: float) -> float:
        """log E_0 L^2."""

    def least_signal(self, alpha: float, goal: float) -> float:
        """Below it, no test of level `alpha` has the power `goal` on average over the prior, and so on every path."""
        needed, high = second_moment.log_moment_for_power(level=alpha, power=goal), 0.125
        while self.log_moment(high) < needed:
            high *= 2
        return brentq(lambda mu: self.log_moment(mu) - needed, 0, high, xtol=1e-10)

    def signal_bound(self, alpha: float, goal: float) -> Bound:
        return Bound(second_moment.METHOD, CRITICAL_SIGNAL, self.least_signal(alpha, goal))

    def risk_bound(self, mu: float) -> Bound:
        return second_moment.mixture(self.log_moment(mu))


@dataclass
class Renewal(Pairs):
    """Walks that begin afresh where they meet. On row t they meet with chance `meets[t]`; t rows after a meeting,
    with chance `again[t]`."""

    meets: np.ndarray
    again: np.ndarray

    def log_moment(self, mu: float) -> float:
        # Expand the product over rows of 1 + excess [they meet], by the last row whose excess is taken.
        excess, terms, backwards = math.expm1(mu * mu), np.zeros(len(self.meets)), self.again[::-1].copy()
        unit, log_scale = 1.0, 0.0
        for t, chance in enumerate(self.meets.tolist()):
            terms[t] = excess * (unit * chance + terms[:t] @ backwards[len(terms) - 1 - t : -1])
            if terms[t] > 1e100:
                terms, unit, log_scale = terms / 1e100, unit / 1e100, log_scale + math.log(1e100)
        return math.log(unit + terms.sum()) + log_scale


def uniform_pairs(layout: Layout) -> Renewal:
    steps, width = np.arange(layout.rows), layout.first
    again = binom.pmf(steps, 2 * steps, 0.5)
    meets, chance = again / width, again
    for gap in range(1, min(width, layout.rows)):
        # From C(2t, t + gap - 1) / 4^t to C(2t, t + gap) / 4^t.
        chance = chance * np.maximum(steps - gap + 1, 0) / (steps + gap)
        meets = meets + 2 * (width - gap) / width**2 * chance
    return Renewal(meets, again)


def orthant_pairs(n: int, dimension: int) -> Renewal:
    """Uniform paths of n nodes from the origin, each step adding 1 to one of the coordinates."""
    steps, again = np.arange(n), np.ones(n)
    for axes in range(2, dimension + 1):
        again = binom.pmf(steps, steps[:, None], 1 - 1 / axes) ** 2 @ again
    return Renewal(again, again)


def tree_pairs(n: int) -> Renewal:
    """Uniform paths from the root to a leaf of the binary tree with n levels."""
    again = 0.5 ** np.arange(n)
    return Renewal(again, again)


def overlap_law(n: int) -> np.ndarray:
    """P(N = r) for r = 0 to n, under the uniform prior with a known start."""
    return np.append(0.0, binom.pmf(n - 1, 2 * n - 2 - np.arange(n), 0.5))


@dataclass
class Environments(Pairs):
    """Walks from one start whose steps are independent given their chances, `chances[pair, walk, step]`.

    The moment is exact for each pair of environments. An average over sampled walks would miss the rare pairs
    that carry it.
    """

    chances: np.ndarray

    def log_moments(self, mu: float) -> np.ndarray:
        chances = np.ascontiguousarray(self.chances, float)
        found, rows = np.empty(len(chances)), np.empty((2, 2 * chances.shape[2] + 5))
        _weigh_gaps(chances, math.exp(mu * mu), rows, found)
        return found

    def log_moment(self, mu: float) -> float:
        return float(logsumexp(self.log_moments(mu))) - math.log(len(self.chances))

    def least_signal(self, alpha: float, goal: float) -> float:
        """Each evaluation is costly, and log log E L^2 is nearly straight in log mu: secants need about four."""
        needed = math.log(second_moment.log_moment_for_power(level=alpha, power=goal))
        start = math.log(uniform_pairs(lattice(self.chances.shape[2] + 1)).least_signal(alpha, goal))
        root = newton(lambda x: math.log(self.log_moment(math.exp(x))) - needed, start, x1=start + 0.15, tol=1e-3)
        return math.exp(root)


@vector_kernel
def _weigh_gaps(chances: np.ndarray, weight: float, rows: np.ndarray, log_moments: np.ndarray) -> None:
    """Carry the law of the gap between the walks, multiplying its mass at 0 by `weight` on each row."""
    steps, zero = chances.shape[2], chances.shape[2] + 2
    for pair in range(len(chances)):
        for gap in range(zero - 2, zero + 3):
            rows[0, gap] = 0.0
        rows[0, zero], low, high = weight, zero, zero
        total, log_scale = weight, 0.0
        for t in range(steps):
            first, second = chances[pair, 0, t], chances[pair, 1, t]
            up, down = first * (1 - second) / total, second * (1 - first) / total
            stay, before, after = 1 / total - up - down, rows[t % 2, low - 2 :], rows[1 - t % 2]
            out = after[low - 1 :]
            for gap in range(high - low + 3):
                out[gap] = up * before[gap] + stay * before[gap + 1] + down * before[gap + 2]
            log_scale += math.log(total)
            total = 1 + (weight - 1) * after[zero]
            after[zero] *= weight
            low, high = low - 1, high + 1
            while low < zero and after[low] < _NEGLIGIBLE:
                low += 1
            while high > zero and after[high] < _NEGLIGIBLE:
                high -= 1
            if t + 1 < steps:
                after[low - 2] = after[low - 1] = after[high + 1] = after[high + 2] = 0.0
        log_moments[pair] = log_scale + math.log(total)
