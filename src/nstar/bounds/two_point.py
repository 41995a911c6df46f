"""Le Cam's two-point method. Divergences are of the whole data set, and every risk is a `risk_sum`."""

import math

from scipy.special import betainc, betaincc

from nstar.bounds.bound import RISK_SUM, Bound, require_chance
from nstar.bounds.divergences import Divergences, log_log1p


def neyman_pearson(tv: float) -> Bound:
    """The risk of the best test: 1 - TV."""
    _require_distance(tv)
    return Bound("Neyman-Pearson", RISK_SUM, 1 - tv, "exact")


def pinsker(divergences: Divergences) -> Bound:
    """1 - sqrt(KL / 2), with the smaller of the two directions."""
    return Bound("Pinsker", RISK_SUM, max(0.0, 1 - math.sqrt(_smaller_kl(divergences) / 2)))


def bretagnolle_huber(divergences: Divergences) -> Bound:
    """exp(-KL) / 2, with the smaller of the two directions."""
    return Bound.from_log("Bretagnolle-Huber", RISK_SUM, -_smaller_kl(divergences) - math.log(2))


def affinity(divergences: Divergences) -> Bound:
    """1 - sqrt(1 - A^2)."""
    log_square = 2 * divergences.log_affinity
    return Bound.from_log("affinity", RISK_SUM, log_square - math.log1p(math.sqrt(-math.expm1(log_square))))


def affinity_upper(divergences: Divergences) -> Bound:
    """The best test's risk is at most A."""
    return Bound.from_log("affinity", RISK_SUM, divergences.log_affinity, "upper")


def coupling(tv: float, n: float) -> Bound:
    """(1 - tv)^n for n samples, each at distance `tv`; it needs no finite divergence."""
    _require_distance(tv)
    return Bound("coupling", RISK_SUM, math.exp(n * math.log1p(-tv)) if tv < 1 else float(n == 0))


def coupling_samples(log_tv: float, *, risk_sum: float) -> Bound:
    """The real n at which (1 - tv)^n falls to `risk_sum`, from log tv."""
    require_chance("risk_sum", risk_sum)
    _require_distance(math.exp(log_tv))
    # -log(1 - tv) = log(1 + odds)
    log_rate = log_log1p(log_tv - math.log(-math.expm1(log_tv))) if log_tv < 0 else math.inf
    return Bound.from_log("coupling", "n_star", math.log(-math.log(risk_sum)) - log_rate)


def coins(first: float, second: float, n: int) -> Bound:
    """The exact risk of the best test between n tosses of two coins, with these chances of heads."""
    low, high = sorted((first, second))
    if not (0 <= low <= high <= 1 and n >= 0):
        raise ValueError(f"coins need chances in [0, 1] and n >= 0, not {first}, {second} and {n}")
    if n == 0 or low == high:
        risk = 1.0
    elif low == 0 or high == 1:
        risk = coupling(high - low, n).value
    else:
        heads, tails = math.log1p((high - low) / low), math.log1p((high - low) / (1 - high))
        most = min(math.floor(n * tails / (heads + tails)), n - 1)
        risk = float(betainc(most + 1, n - most, low) + betaincc(most + 1, n - most, high))
    return Bound("Neyman-Pearson", RISK_SUM, risk, "exact")


def divergence_needed(success: float) -> float:
    """The least KL divergence between two data sets if a test is right with this chance under both.

    By data processing it is at least the divergence between the test's two laws, kl(q || 1 - q).
    """
    require_chance("success", success)
    return max(2 * success - 1, 0.0) * math.log(success / (1 - success))


def _smaller_kl(divergences: Divergences) -> float:
    return min(divergences.kl, divergences.kl_reverse)


def _require_distance(tv: float) -> None:
    if not 0 <= tv <= 1:
        raise ValueError(f"a total variation distance lies in [0, 1], not {tv}")
