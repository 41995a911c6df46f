"""Ensembles that make change detection hard: many like units, of which a few change.

Even told the first model, no test tells n samples of it from n samples of a random alternative with
a type I plus type II error of 1/2 while n is below any of these bounds (Gangrade, Nazer and Saligrama).
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nstar.bits import Seed
from nstar.bounds.bound import Bound
from nstar.bounds.second_moment import Overlap, log_moment_for_risk, mixture, overlap_blocks, overlap_subsets
from nstar.bounds.two_point import coupling_samples
from nstar.errors import InputError
from nstar.ising.change.units import Clique, Pair, Unit, hole_size

Layout = Literal["block", "scattered"]
# The risk at which the paper states every result.
RISK = 0.5
MAX_DRAWS = 2**53


@dataclass(frozen=True)
class Ensemble:
    """An alternative changes `changed` of the `units`: any of them, or one of the disjoint blocks of that many."""

    unit: Unit
    units: int
    changed: int
    layout: Layout = "scattered"

    def __post_init__(self) -> None:
        if not 1 <= self.changed <= self.units:
            raise InputError(f"the change takes {self.changed:,} groups of {self.unit.size} nodes; {self.units:,} fit")
        if self.layout not in ("block", "scattered"):
            raise InputError(f"unknown layout {self.layout!r}: choose block or scattered")

    @property
    def blocks(self) -> int:
        return self.units // self.changed

    @cached_property
    def _overlap(self) -> Overlap:
        if self.layout == "block":
            return overlap_blocks(self.blocks, self.changed)
        return overlap_subsets(self.units, self.changed)

    def log_second_moment(self, n: float) -> float:
        """log E_P L^2 for n samples."""
        return self._overlap.log_second_moment(self._overlap.values * math.exp(self.unit.log_growth), n)

    def least_risk(self, n: float) -> Bound:
        return mixture(self.log_second_moment(n))

    def second_moment_samples(self) -> Bound:
        """From the exact E_P L^2."""
        return self._overlap.samples(self._overlap.values, risk_sum=RISK, log_scale=self.unit.log_growth)

    def closed_form_samples(self) -> Bound:
        """log(1 + K log 2 / r^2) / g, from E_P L^2 <= exp((exp(n g) - 1) r^2 / K) for r of K units."""
        if self.layout == "block":
            return Bound.missing("closed form", "n_star", "it is for the scattered layout")
        reach = math.log1p(self.units * log_moment_for_risk(risk_sum=RISK) / self.changed**2)
        return Bound.from_log("closed form", "n_star", math.log(reach) - self.unit.log_growth)

    def total_variation_samples(self) -> Bound:
        """It holds even for a test that is told which units may have changed."""
        one_unit = coupling_samples(self.unit.log_tv, risk_sum=RISK)
        return Bound.from_log("total variation", "n_star", one_unit.log_value - math.log(self.changed))

    def draw_alternative(self, rng: Seed = None) -> np.ndarray:
        """Marks the units that one random alternative changes."""
        rng, marks = np.random.default_rng(rng), np.zeros(self.units, bool)
        if self.layout == "block":
            marks[self.changed * rng.integers(self.blocks) + np.arange(self.changed)] = True
        else:
            marks[rng.choice(self.units, self.changed, replace=False)] = True
        return marks

    def draw_counts(self, n: int, alternative: np.ndarray | None = None, rng: Seed = None) -> np.ndarray:
        """The sufficient statistic of n exact samples, as [unit, category], at a cost that does not grow with n."""
        rng, counts = np.random.default_rng(rng), np.empty((self.units, len(self.unit.log_null)), np.int64)
        marks = np.zeros(self.units, bool) if alternative is None else alternative
        for changed in (False, True):
            counts[marks == changed] = multinomial(n, self.unit.law(changed), int((marks == changed).sum()), rng)
        return counts

    def draw_spins(self, n: int, alternative: np.ndarray | None = None, rng: Seed = None) -> np.ndarray:
        """n exact samples, unit after unit. Glauber dynamics would take exponentially long on a cold clique."""
        rng = np.random.default_rng(rng)
        counts = self.draw_counts(n, alternative, rng)
        categories = np.repeat(np.tile(np.arange(counts.shape[1]), self.units), counts.ravel())
        shuffled = rng.permuted(categories.reshape(self.units, n), axis=1)
        return self.unit.spins(shuffled.T.ravel(), rng).reshape(n, self.units * self.unit.size)


def matching(nodes: int, changes: int, alpha: float) -> Ensemble:
    """Theorem 1's: the empty graph gains `changes` disjoint edges of weight alpha."""
    return Ensemble(Pair(alpha), nodes // 2, changes)


def cliques(nodes: int, degree: int, changes: int, beta: float, layout: Layout = "block") -> Ensemble:
    """Theorem 2's: enough cliques of weight beta gain a hole for at least `changes` edges to go."""
    return holed(Clique(degree, hole_size(degree), beta), nodes, changes, layout)


def holed(clique: Clique, nodes: int, changes: int, layout: Layout = "block") -> Ensemble:
    return Ensemble(clique, nodes // clique.size, -(-changes // math.comb(clique.hole, 2)), layout)


def multinomial(n: int, law: np.ndarray, draws: int, rng: np.random.Generator) -> np.ndarray:
    """Rarest outcome first, because the chance of the commonest may round to 1."""
    if n > MAX_DRAWS:
        raise InputError(f"exact draws stop at 2**53 samples, not {n:.3g}")
    order = np.argsort(law, kind="stable")
    return rng.multinomial(n, law[order], draws)[:, np.argsort(order)]
