"""Exact laws of the Jukes-Cantor model with slow and fast sites.

Across an edge of length t, a site of rate r keeps its state with probability theta = exp(-4/3 r t), and
otherwise draws it afresh. With two states in place of four this is the Cavender-Farris-Neyman model.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError


@dataclass(frozen=True)
class Rates:
    """A site is fast with probability `fast_weight`, and otherwise slow."""

    slow: float = 0.2
    fast: float = 1.8
    fast_weight: float = 0.5

    def __post_init__(self) -> None:
        if not (0 <= self.slow <= self.fast < math.inf and 0 <= self.fast_weight <= 1):
            raise InputError(f"rates need 0 <= slow <= fast and a weight between 0 and 1, not {self}")


def theta(length: ArrayLike, rate: float = 1.0) -> np.ndarray:
    return np.exp(-4 / 3 * rate * np.asarray(length))


def mismatch_probability(path_length: ArrayLike, rates: Rates) -> np.ndarray:
    """The chance that two leaves this far apart differ at a site of unknown rate."""
    kept = (1 - rates.fast_weight) * theta(path_length, rates.slow) + rates.fast_weight * theta(path_length, rates.fast)
    return 0.75 * (1 - kept)


def agreement_law(path_lengths: np.ndarray, rate: float) -> np.ndarray:
    """The law of the number of agreeing pairs at one site, for pairs with edge-disjoint paths."""
    law = np.ones(1)
    for agree in 0.25 + 0.75 * theta(path_lengths, rate):
        law = np.convolve(law, [1 - agree, agree])
    return law


def bayes_error(path_lengths: np.ndarray, rates: Rates) -> float:
    """The least error of any rule that tells a site's rate from that number."""
    slow, fast = (agreement_law(path_lengths, rate) for rate in (rates.slow, rates.fast))
    return float(np.minimum((1 - rates.fast_weight) * slow, rates.fast_weight * fast).sum())
