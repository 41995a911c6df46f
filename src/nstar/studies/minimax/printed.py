"""The exact values against which the lecture's printed formulas and side remarks are checked."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.optimize import brentq

from nstar.bounds.bound import Bound
from nstar.bounds.divergences import discrete, gaussian, total_variation
from nstar.bounds.fano import fano, information_centre
from nstar.bounds.packings import greedy_packing
from nstar.studies.minimax.gaussian_mean import best_signal
from nstar.studies.minimax.two_means import exact_risk, pinsker_risk

SCHEMA = {"type": "object", "properties": {}}


def bounds() -> Iterator[Bound]:
    yield from _tails()
    yield from _uneven_prior()
    yield Bound("N(-1, 1) from N(1, 1)", "kl", gaussian(-1, 1, 1, 1).kl, "exact")
    yield Bound("Pinsker", "best_signal", round(best_signal(pinsker_risk), 6), "exact")
    fair, biased = [0.5, 0.5], [0.499, 0.501]
    ratio = total_variation(fair, biased) ** 2 / discrete(fair, biased).kl
    yield Bound("nearly fair coins", "tv_squared_over_kl", ratio, "exact")
    within = np.bitwise_count(np.arange(256)[:, None] ^ greedy_packing(8, 4)) <= 2
    yield Bound("packing of 8 bits at distance 4", "most_within_2", within.sum(axis=1).max(), "exact")


def _tails() -> Iterator[Bound]:
    """The chance that the sample mean misses by z / sqrt(n) or more."""

    def printed(z: float) -> float:
        return 2 * math.exp(-2 * z**2)

    for z in np.linspace(0, 4, 81):
        yield Bound("sample mean", "tail", exact_risk(z).value, "exact").at(z=z)
        yield Bound("corrected", "tail", 2 * math.exp(-(z**2) / 2), "upper").at(z=z)
        yield Bound("as printed", "tail", printed(z), "upper").at(z=z)
    yield Bound("as printed", "fails_from", brentq(lambda z: printed(z) - exact_risk(z).value, 0, 4), "exact")


def _uneven_prior() -> Iterator[Bound]:
    """Sixteen hypotheses with one and the same law, of which the first is likely."""
    prior, laws = np.append(0.85, np.full(15, 0.01)), np.full((16, 2), 0.5)
    yield Bound("best rule", "error_under_uneven_prior", 1 - (prior[:, None] * laws).max(axis=0).sum(), "exact")
    information = information_centre([discrete(laws.mean(axis=0), law).kl for law in laws])
    yield fano(math.log(len(laws)), information, "weak")
