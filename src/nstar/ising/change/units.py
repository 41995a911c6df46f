"""The independent parts of the hard ensembles: a pair that gains an edge, and a clique that gains a hole.

Each has a few categories of states, within which the likelihood ratio is constant.
"""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import gammaln, logsumexp

from nstar.bounds.divergences import log_chi2, log_log1p, log_total_variation
from nstar.errors import InputError


class Unit(ABC):
    """A group of spins with law P, or Q once it has changed."""

    @property
    @abstractmethod
    def size(self) -> int: ...

    @property
    @abstractmethod
    def log_null(self) -> np.ndarray:
        """log P of each category."""

    @property
    @abstractmethod
    def log_ratio(self) -> np.ndarray:
        """log(Q/P) of each category."""

    @abstractmethod
    def couplings(self, changed: bool) -> np.ndarray: ...

    @abstractmethod
    def spins(self, categories: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """One exact state for each of these categories; its law given the category is the same under P and Q."""

    def law(self, changed: bool = False) -> np.ndarray:
        chances = np.exp(self.log_null + changed * self.log_ratio)
        return chances / chances.sum()

    @cached_property
    def log_chi2(self) -> float:
        return log_chi2(self.log_null, self.log_ratio)

    @property
    def log_growth(self) -> float:
        """log g, where the second moment of one unit's likelihood ratio is exp(n g)."""
        return log_log1p(self.log_chi2)

    @property
    def log_tv(self) -> float:
        return log_total_variation(self.log_null, self.log_ratio)


@dataclass(frozen=True)
class Pair(Unit):
    """Two free spins, joined by an edge of this weight under Q. Category 0 if they agree, else 1."""

    weight: float

    @property
    def size(self) -> int:
        return 2

    @property
    def log_null(self) -> np.ndarray:
        return np.full(2, -math.log(2))

    @property
    def log_ratio(self) -> np.ndarray:
        gain = math.log1p(math.tanh(self.weight))
        return np.array([gain, gain - 2 * self.weight])

    def couplings(self, changed: bool) -> np.ndarray:
        return changed * self.weight * (1 - np.eye(2))

    def spins(self, categories: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        first = 2 * rng.integers(0, 2, len(categories)) - 1
        return np.column_stack([first, first * (1 - 2 * categories)]).astype(np.int8)


@dataclass(frozen=True)
class Clique(Unit):
    """A clique of degree + 1 spins, which under Q loses every edge among its first `hole` spins.

    With a minus spins in the hole, the category is min(a, hole - a).
    """

    degree: int
    hole: int
    weight: float

    def __post_init__(self) -> None:
        if not 2 <= self.hole <= self.size:
            raise InputError(f"a hole in a clique of {self.size} spins takes 2 to {self.size} of them, not {self.hole}")

    @property
    def size(self) -> int:
        return self.degree + 1

    @cached_property
    def log_null(self) -> np.ndarray:
        inside = np.arange(self.hole // 2 + 1)
        weights = logsumexp(self._log_outside(), axis=1) + _log_choose(self.hole, inside)
        weights += math.log(2) * (2 * inside != self.hole)
        return weights - logsumexp(weights)

    @cached_property
    def log_ratio(self) -> np.ndarray:
        inside = np.arange(self.hole // 2 + 1)
        freed = 2 * self.weight * inside * (self.hole - inside)
        # The normaliser is 1 + sum P expm1(freed); summing the excess alone keeps its digits when it is tiny.
        log_excess = logsumexp(self.log_null[1:] + freed[1:] + np.log(-np.expm1(-freed[1:])))
        return freed - np.logaddexp(0, log_excess)

    def couplings(self, changed: bool) -> np.ndarray:
        matrix = self.weight * (1 - np.eye(self.size))
        if changed:
            matrix[: self.hole, : self.hole] = 0
        return matrix

    def spins(self, categories: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        outside = np.empty(len(categories), np.int64)
        for category, weights in enumerate(self._log_outside()):
            rows = np.flatnonzero(categories == category)
            outside[rows] = rng.choice(len(weights), len(rows), p=np.exp(weights - logsumexp(weights)))
        minus = np.hstack(
            [
                rng.permuted(np.arange(places) < count[:, None], axis=1)
                for places, count in ((self.hole, categories), (self.size - self.hole, outside))
            ]
        )
        # Flipping every spin turns a minus spins in the hole into hole - a, at the same probability.
        return 1 - 2 * (minus ^ (rng.random((len(minus), 1)) < 0.5)).astype(np.int8)

    def _log_outside(self) -> np.ndarray:
        """The log weight under P of b minus spins outside the hole, given a chosen ones inside, as [a, b]."""
        outside = np.arange(self.size - self.hole + 1)
        minus = np.arange(self.hole // 2 + 1)[:, None] + outside
        return _log_choose(self.size - self.hole, outside) - 2 * self.weight * minus * (self.size - minus)


def hole_size(degree: int) -> int:
    """The fewest spins with at least `degree` edges among them."""
    hole = math.isqrt(2 * degree)
    while math.comb(hole, 2) < degree:
        hole += 1
    return hole


def _log_choose(total: int, chosen: np.ndarray) -> np.ndarray:
    return gammaln(total + 1) - gammaln(chosen + 1) - gammaln(total - chosen + 1)
