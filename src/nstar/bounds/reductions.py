"""From a bound on a testing risk, on either scale, to a bound on a loss or a sample size."""

import math
from bisect import bisect_left
from collections.abc import Callable

from nstar.bounds.bound import RISK_AVERAGE, RISK_SUM, Bound, require_chance

MAX_SAMPLES = 2**53


def to_estimation(risk: Bound, loss: float, quantity: str = "loss") -> Bound:
    """The least expected loss, if the hypotheses are pairwise 2 delta apart and missing by delta costs `loss`."""
    return Bound(risk.method, quantity, loss * _error(risk), reason=risk.reason, columns=risk.columns)


def assouad(risk: Bound, coordinates: int, loss: float, quantity: str = "loss") -> Bound:
    """For a loss that adds over the coordinates of a cube, with `risk` holding between any two neighbours.

    `loss` is the cost of missing one coordinate by half the gap between its two values.
    """
    return to_estimation(risk, coordinates * loss, quantity).named("Assouad")


def any_wrong(risk: Bound, tests: int) -> Bound:
    """The chance of an error among independent tests, on independent data, that each have this risk."""
    error = _error(risk)
    chance = 1.0 if error == 1 else -math.expm1(tests * math.log1p(-error))
    return Bound(risk.method, RISK_AVERAGE, chance, reason=risk.reason, columns=risk.columns)


def least_samples(
    risk_at: Callable[[int], Bound], *, risk_sum: float | None = None, risk_average: float | None = None
) -> Bound:
    """The least whole n >= 1 at which a risk that never rises with n meets the target, given on one scale.

    The result is on the risk's side: a lower bound on the risk gives a lower bound on n*.
    """
    target = risk_average if risk_sum is None else risk_sum
    if target is None or None not in (risk_sum, risk_average):
        raise ValueError("give the target as either risk_sum or risk_average")
    require_chance("the target risk", target)

    def reached(n: int) -> bool:
        risk = risk_at(n) if risk_average is None else risk_at(n).as_average()
        if risk_average is None and risk.quantity != RISK_SUM:
            raise ValueError(f"{risk.method} bounds {risk.quantity}, so the target cannot be a {RISK_SUM}")
        # A risk that is exactly on target may round to just above it; a missing one ends the search.
        return not risk.value > target * (1 + 1e-12)

    high = 1
    while not reached(high):
        if high >= MAX_SAMPLES:
            risk = risk_at(high)
            return Bound.missing(risk.method, "n_star", "the target is not reached by 2^53 samples", risk.side)
        high *= 2
    n = bisect_left(range(high), True, lo=high // 2 + 1, key=reached)
    risk = risk_at(n)
    return Bound(risk.method, "n_star", n if risk.valid else math.nan, risk.side, risk.reason)


def _error(risk: Bound) -> float:
    if risk.side == "upper":
        raise ValueError(f"{risk.method} is an upper bound on the risk, and a reduction needs a lower one")
    return risk.as_average().value
