"""The second-moment method: one null P against a mixture of alternatives Q_s, with likelihood ratio L.

For two independent draws s, s' from the prior, E_P L^2 = E[G^n] with the kernel G = sum Q_s Q_s' / P.
G usually depends on the overlap of s and s' alone.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq
from scipy.special import logsumexp

from nstar.bounds.bound import RISK_SUM, Bound, require_chance
from nstar.errors import InputError

METHOD = "second moment"
MAX_OVERLAPS = 10**7


def mixture(log_second_moment: float) -> Bound:
    """risk_sum >= 1 - sqrt(E L^2 - 1) / 2. For one alternative, pass `Divergences.log1p_chi2`."""
    if not log_second_moment > -1e-6:
        raise ValueError(f"E L^2 is at least 1, so its log cannot be {log_second_moment}")
    if log_second_moment >= math.log(5):
        return Bound(METHOD, RISK_SUM, 0.0)
    return Bound(METHOD, RISK_SUM, 1 - math.sqrt(math.expm1(max(log_second_moment, 0.0))) / 2)


def log_moment_for_risk(*, risk_sum: float) -> float:
    """The least log E L^2 that lets a test reach this risk: log 2 for 1/2."""
    require_chance("risk_sum", risk_sum)
    return math.log1p(4 * (1 - risk_sum) ** 2)


def log_moment_for_power(*, level: float, power: float) -> float:
    """The least log E L^2 that lets a test of this level have this power."""
    require_chance("level", level)
    require_chance("power", power)
    return math.log1p(max(power - level, 0.0) ** 2 / (level * (1 - level)))


@dataclass(frozen=True)
class Overlap:
    """The law of the overlap between two alternatives. `log_kernel` holds log G at each of its `values`."""

    values: np.ndarray
    log_chances: np.ndarray

    def log_second_moment(self, log_kernel: np.ndarray, n: float = 1) -> float:
        return float(logsumexp(self.log_chances + n * log_kernel)) if n else 0.0

    def samples(self, log_kernel: np.ndarray, *, risk_sum: float, log_scale: float = 0.0) -> Bound:
        """The real n below which no test reaches `risk_sum`, if log G is `log_kernel` times exp(`log_scale`).

        The scale carries a kernel that is too close to 1 for a float.
        """
        needed, largest = log_moment_for_risk(risk_sum=risk_sum), float(np.max(log_kernel))
        if not largest < math.inf:
            return Bound.missing(METHOD, "n_star", "the second moment is infinite")
        if largest <= 0:
            return Bound(METHOD, "n_star", math.inf)
        unit = log_kernel / largest
        # The moment lies between its top term and that term with all the mass, which brackets the root.
        low, high = needed / 2, 2 * needed - float(self.log_chances[np.argmax(unit)])
        root = brentq(lambda x: self.log_second_moment(unit, x) - needed, low, high, xtol=1e-300, rtol=1e-14)
        return Bound.from_log(METHOD, "n_star", math.log(root) - math.log(largest) - log_scale)


def overlap_subsets(units: int, changed: int) -> Overlap:
    """Units shared by two uniform subsets of `changed` among `units`: hypergeometric."""
    if not 1 <= changed <= units:
        raise ValueError(f"cannot choose {changed} of {units} units")
    values = _support(max(0, 2 * changed - units), changed)
    h = values[:-1]
    return _from_ratios(values, (changed - h) ** 2 / ((h + 1) * (units - 2 * changed + h + 1)))


def overlap_blocks(blocks: int, size: int) -> Overlap:
    """Units shared by two uniform choices among disjoint blocks of `size` units."""
    if blocks < 1 or size < 1:
        raise ValueError(f"there must be a block and a unit in it, not {blocks} blocks of {size}")
    if blocks == 1:
        return Overlap(np.array([float(size)]), np.zeros(1))
    return Overlap(np.array([0.0, size]), np.array([math.log1p(-1 / blocks), -math.log(blocks)]))


def overlap_signs(length: int) -> Overlap:
    """The inner product of two uniform vectors of signs."""
    if length < 1:
        raise ValueError(f"there must be at least one sign, not {length}")
    agree = _support(0, length)
    return _from_ratios(2 * agree - length, (length - agree[:-1]) / agree[1:])


def _support(least: int, most: int) -> np.ndarray:
    if most - least > MAX_OVERLAPS:
        raise InputError(f"an overlap law may have {MAX_OVERLAPS:,} values, not {most - least + 1:,}")
    return np.arange(least, most + 1, dtype=float)


def _from_ratios(values: np.ndarray, ratios: np.ndarray) -> Overlap:
    """From the falling ratios of neighbouring chances, summed outwards from the mode; log-gammas would lose digits."""
    steps, mode = np.log(ratios), int((ratios > 1).sum())
    logs = np.concatenate([-np.cumsum(steps[:mode][::-1])[::-1], [0.0], np.cumsum(steps[mode:])])
    return Overlap(values, logs - logsumexp(logs))
