"""Exponential families of noise, on one scale of signal.

With lambda = E_0 (f1 / f0)^2 at a node, the signal is sqrt(log lambda). For normal noise that is the shift mu, and
the second-moment bounds are the same for every family.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Family:
    """Laws by their mean. The density of `natural(mean)` is exp(natural x - cumulant) times a fixed function."""

    null_mean: float
    natural: Callable[[float], float]
    cumulant: Callable[[float], float]
    draw: Callable[[np.random.Generator, float, int], np.ndarray]
    # The mean on the path, from the signal.
    mean: Callable[[float], float]
    strongest: float = math.inf

    def ratio(self, signal: float) -> tuple[float, float]:
        """A node's likelihood ratio is exp(slope x - offset)."""
        null, raised = self.natural(self.null_mean), self.natural(self.mean(signal))
        return raised - null, self.cumulant(raised) - self.cumulant(null)

    def second_moment(self, mean: float) -> float:
        """lambda, for this mean on the path."""
        null, raised = self.natural(self.null_mean), self.natural(mean)
        return math.exp(self.cumulant(2 * raised - null) - 2 * self.cumulant(raised) + self.cumulant(null))


FAMILIES = {
    "gaussian": Family(
        null_mean=0.0,
        natural=lambda mean: mean,
        cumulant=lambda natural: natural**2 / 2,
        draw=lambda rng, mean, size: rng.normal(mean, size=size),
        mean=lambda signal: signal,
    ),
    "bernoulli": Family(
        null_mean=0.5,
        natural=lambda mean: math.log(mean / (1 - mean)),
        cumulant=lambda natural: math.log1p(math.exp(natural)),
        draw=lambda rng, mean, size: rng.random(size) < mean,
        mean=lambda signal: (1 + math.sqrt(math.expm1(signal**2))) / 2,
        strongest=math.sqrt(math.log(2)),
    ),
    "poisson": Family(
        null_mean=1.0,
        natural=math.log,
        cumulant=math.exp,
        draw=lambda rng, mean, size: rng.poisson(mean, size),
        mean=lambda signal: 1 + signal,
    ),
    "exponential": Family(
        null_mean=1.0,
        natural=lambda mean: -1 / mean,
        cumulant=lambda natural: -math.log(-natural) if natural < 0 else math.inf,
        draw=lambda rng, mean, size: rng.exponential(mean, size),
        mean=lambda signal: 1 + math.sqrt(-math.expm1(-(signal**2))),
    ),
}
