"""The likelihood landscape of five-taxon trees, for data that mix two of them (Mossel and Vigoda, 2005).

`ab|c|de` has the cherries ab and de, and the middle leaf c. The fitted model is one tree with one rate.
"""

import itertools
import math
from collections.abc import Sequence

import mpmath
import numpy as np
from scipy.optimize import minimize

from nstar.phylogeny.likelihood import pattern_probabilities
from nstar.phylogeny.model import theta

TOPOLOGIES = [f"{a}{b}|{c}|{d}{e}" for a, b, c, d, e in itertools.permutations("12345") if a < b and d < e and a < d]
T1, T2 = "12|3|45", "15|3|24"
MIDDLE = 7
# Two topologies are one nearest-neighbour interchange apart if they share one cherry.
NEIGHBOURS = np.array([[len({a[:2], a[-2:]} & {b[:2], b[-2:]}) == 1 for b in TOPOLOGIES] for a in TOPOLOGIES])

# Patterns that differ only in the names of their states are equally likely: 51 classes stand for all 1024.
PATTERNS, MULTIPLICITIES = np.unique(
    [[list(dict.fromkeys(pattern)).index(state) for state in pattern] for pattern in np.ndindex((4,) * 5)],
    axis=0,
    return_counts=True,
)


def parents_of(topology: str) -> np.ndarray:
    """The cherries hang from nodes 5 and 6, and those and the middle leaf from node 7."""
    parents = np.full(7, MIDDLE)
    for node, cherry in ((5, topology[:2]), (6, topology[-2:])):
        parents[[int(leaf) - 1 for leaf in cherry]] = node
    return parents


def mixture_law(topologies: Sequence[str], inner: float, pendant: float) -> np.ndarray:
    """The probability of each class of patterns, under an even mixture of trees with these edge lengths."""
    thetas = theta([pendant] * 5 + [inner] * 2)
    laws = [pattern_probabilities(parents_of(topology), thetas, PATTERNS) for topology in topologies]
    return MULTIPLICITIES * np.mean(laws, axis=0)


def landscape(law: np.ndarray) -> np.ndarray:
    """ell: for each topology, the expected log-likelihood of a site at its best edge lengths."""

    def loss(lengths: np.ndarray, parents: np.ndarray) -> float:
        return -law @ np.log(pattern_probabilities(parents, theta(lengths), PATTERNS))

    def best(parents: np.ndarray, start: float) -> float:
        limits, options = [(1e-10, 10)] * 7, {"ftol": 1e-14, "gtol": 1e-7}
        return -minimize(loss, np.full(7, start), (parents,), "L-BFGS-B", bounds=limits, options=options).fun

    return np.array([max(best(parents_of(topology), start) for start in (0.02, 0.2)) for topology in TOPOLOGIES])


def local_maxima(ell: np.ndarray) -> list[str]:
    """Those above all their neighbours by more than the optimiser's error."""
    return [name for name, own, near in zip(TOPOLOGIES, ell, NEIGHBOURS, strict=True) if own > ell[near].max() + 1e-7]


def barrier(ell: np.ndarray) -> float:
    """How far ell must fall on the best path of interchanges from T1 to T2."""
    start = TOPOLOGIES.index(T1)
    lowest = np.where(np.arange(len(ell)) == start, ell, -np.inf)
    for _ in TOPOLOGIES:
        lowest = np.maximum(lowest, np.minimum(ell, np.where(NEIGHBOURS, lowest, -np.inf).max(axis=1)))
    return float(ell[start] - lowest[TOPOLOGIES.index(T2)])


def relaxation_time(ell: np.ndarray, sites: int) -> float:
    """1 / spectral gap of the chain that proposes a uniform neighbour and accepts with min(1, exp(k (ell' - ell)))."""
    with mpmath.workdps(_digits(ell, sites)):
        leaving = _leaving(ell, sites)
        # The chain is reversible, so this symmetric matrix has the same spectrum.
        symmetric = np.where(NEIGHBOURS, -1, 1) * np.vectorize(mpmath.sqrt)(leaving * leaving.T)
        return float(1 / sorted(mpmath.eigsy(mpmath.matrix(symmetric.tolist()), eigvals_only=True))[1])


def hitting_time(ell: np.ndarray, sites: int) -> float:
    """That chain's mean number of steps from T1 to T2."""
    with mpmath.workdps(_digits(ell, sites)):
        others = [index for index, name in enumerate(TOPOLOGIES) if name != T2]
        system = mpmath.matrix(_leaving(ell, sites)[np.ix_(others, others)].tolist())
        return float(mpmath.lu_solve(system, mpmath.ones(len(others), 1))[others.index(TOPOLOGIES.index(T1))])


def _digits(ell: np.ndarray, sites: int) -> int:
    """Double precision loses the gap from about 350 sites."""
    return 30 + math.ceil(sites * np.ptp(ell) / math.log(10))


def _leaving(ell: np.ndarray, sites: int) -> np.ndarray:
    """I - P, in the working precision."""
    matrix = np.full(NEIGHBOURS.shape, mpmath.mpf(0))
    for a, b in np.argwhere(NEIGHBOURS):
        move = mpmath.exp(min(0, sites * (mpmath.mpf(ell[b]) - ell[a]))) / 4
        matrix[a, b] -= move
        matrix[a, a] += move
    return matrix
