"""Mixtures on four leaves that mislead neighbour joining, or every method.

A quartet's thetas are those of the pendant edges of leaves 1 to 4, and then of the inner edge.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.phylogeny.joining import corrected_distances
from nstar.phylogeny.likelihood import pattern_probabilities
from nstar.phylogeny.model import Rates, mismatch_probability

QUARTETS = {"12|34": (4, 4, 5, 5, 5), "13|24": (4, 5, 4, 5, 5), "14|23": (4, 5, 5, 4, 5)}


class Mimic(NamedTuple):
    """The even mixture of `plus` and `minus` on 12|34 has the law of `single` on 13|24."""

    plus: np.ndarray
    minus: np.ndarray
    single: np.ndarray


def naive_sums(long: ArrayLike, short: ArrayLike, rates: Rates) -> dict[str, np.ndarray]:
    """The sums of one-rate distances, from infinitely many sites; neighbour joining takes the least.

    The tree is 12|34, with long edges to leaves 1 and 3 and three short ones.
    """

    def distance(longs: int, shorts: int) -> np.ndarray:
        return corrected_distances(mismatch_probability(np.multiply(long, longs) + np.multiply(short, shorts), rates))

    return {"12|34": 2 * distance(1, 1), "13|24": distance(2, 1) + distance(0, 3), "14|23": 2 * distance(1, 2)}


def quartet_law(topology: str, *components: ArrayLike, states: int = 2) -> np.ndarray:
    """law[x1, x2, x3, x4] of an even mixture of quartets with these thetas."""
    patterns = list(np.ndindex((states,) * 4))
    laws = [pattern_probabilities(QUARTETS[topology], thetas, patterns, states) for thetas in components]
    return np.mean(laws, axis=0).reshape((states,) * 4)


def mimic(s: float, z: float, c: float) -> Mimic:
    """A two-state example of the effect of Matsen and Steel (2007), for s > 0 and z and c between 0 and 1."""
    if not (s > 0 and 0 < z < 1 and 0 < c < 1):
        raise InputError("the mimic needs s > 0, and z and c between 0 and 1")
    t = math.acosh(2 * math.cosh(s) ** 2 / z**2 - math.cosh(2 * s)) / 2
    r = math.acosh((2 / z**2 - 1) * math.cosh(2 * s)) / 2
    u = np.array([s + t + r, s - t - r, s + r - t, s + t - r]) / 2
    plus, minus = (np.append(c * np.exp(sign * u - np.abs(u)), z) for sign in (1, -1))
    spins = 1 - 2 * np.indices((2,) * 4).reshape(4, -1)
    q = (spins * quartet_law("12|34", plus, minus).ravel()) @ spins.T
    # Each leaf, the other leaf of its cherry on 13|24, and one across the inner edge.
    triples = [(0, 2, 1), (1, 3, 0), (2, 0, 1), (3, 1, 0)]
    pendant = [math.sqrt(q[leaf, twin] * q[leaf, far] / q[twin, far]) for leaf, twin, far in triples]
    if max(pendant) > 1:
        raise InputError(f"no tree mimics the mixture at s = {s}, z = {z}, c = {c}: take a smaller c")
    return Mimic(plus, minus, np.array([*pendant, math.cosh(s) / math.sqrt(math.cosh(2 * s))]))


def star_mixture(topology: str, high: float, low: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two two-state quartets on this topology, and the star whose law their even mixture has.

    The effect is that of Stefankovic and Vigoda (2007). The star has theta = sqrt(high * low) on every leaf.
    """
    star = np.array([math.sqrt(high * low)] * 4 + [1.0])
    first, second = star.copy(), star.copy()
    cherry = [int(leaf) - 1 for leaf in topology[:2]]
    first[cherry], second[cherry] = (high, low), (low, high)
    first[4] = second[4] = 2 * star[0] / (high + low)
    return first, second, star


def linear_invariant(law: np.ndarray) -> float:
    """P(ACAC) + P(ACGT) - P(ACAT) - P(ACGC): positive for any four-state mixture on 13|24, and 0 on the others."""
    return float(law[0, 1, 0, 1] + law[0, 1, 2, 3] - law[0, 1, 0, 3] - law[0, 1, 2, 1])
