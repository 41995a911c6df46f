"""The predictability profile PRE(k), the largest chance of any position k steps on given the past, and its lemma."""

import math

import numpy as np
from scipy.stats import binom

from nstar.bounds.bound import Bound
from nstar.paths.walks import hm_levels

TAIL = "tail"


def uniform_profile(n: int) -> np.ndarray:
    """PRE(k) for k = 0 to n - 1."""
    steps = np.arange(n)
    return binom.pmf(steps // 2, steps, 0.5)


def hm_profile_bound(n: int) -> np.ndarray:
    """At least PRE(k), for k = 0 to n - 1.

    k steps hold a whole fresh block whose length l is the largest power of two up to (k + 1) / 2. Averaged over that
    block's drift, no number of up steps in it has a chance above 2 J / l.
    """
    block = 2.0 ** np.floor(np.log2((np.arange(n) + 1) / 2))
    return np.where(block < 2, 1.0, np.minimum(1, 2 * hm_levels(n) / block))


def theta(profile: np.ndarray, block: int) -> float:
    """The sum of PRE(r B) over 1 <= r < n / B."""
    return float(profile[block::block].sum())


def least_block(profile: np.ndarray, most: float = 0.5) -> int:
    return next(block for block in range(1, len(profile) + 1) if theta(profile, block) <= most)


def tail_bound(profile: np.ndarray, block: int, k: int) -> Bound:
    """A walk shares more than k nodes with any fixed path with chance at most B theta^floor(k / B)."""
    ratio = theta(profile, block)
    if ratio >= 1:
        return Bound.missing("lemma", TAIL, f"theta is {ratio:.3g}, not below 1", "upper")
    return Bound("lemma", TAIL, block * math.pow(ratio, k // block), "upper")


def uniform_tail(path: np.ndarray, most: int) -> np.ndarray:
    """P(N > k) for k = 0 to `most`, where a uniform walk from the known start shares N nodes with this path."""
    law = np.zeros((len(path), most + 2))
    law[0, 0] = 1
    for row, column in enumerate(path):
        if row:
            law[1 : row + 1] = (law[1 : row + 1] + law[:row]) / 2
            law[0] /= 2
        hits = law[column]
        law[column] = np.concatenate([[0], hits[:-2], [hits[-2] + hits[-1]]])
    return np.cumsum(law.sum(axis=0)[::-1])[::-1][1:]
