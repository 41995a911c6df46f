"""Raftery and Lewis's estimate of the draws that one chain needs, with the conventions of R's coda."""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from nstar.errors import InputError

_BURN_IN_DISTANCE = 0.001


@dataclass(frozen=True)
class Precision:
    """The aim: to know the mass below the `quantile` within +-`accuracy`, with this `probability`."""

    quantile: float = 0.025
    accuracy: float = 0.005
    probability: float = 0.95

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not 1e-9 <= value <= 1 - 1e-9:
                raise InputError(f"the {name} must lie between 0 and 1, and 1e-9 or more from both, not {value}")

    def draws_for(self, variance: float) -> int:
        """The draws that meet the aim, if k times the variance of a mean of k is this."""
        return math.ceil(variance * (NormalDist().inv_cdf((1 + self.probability) / 2) / self.accuracy) ** 2)

    @property
    def independent_draws(self) -> int:
        return self.draws_for(self.quantile * (1 - self.quantile))


class RunLength(NamedTuple):
    """`total` includes `burn_in`; `minimum` is for independent draws; `dependence` is their ratio."""

    thin: int
    burn_in: int
    total: int
    minimum: int
    dependence: float


def raftery_lewis(chain: np.ndarray, precision: Precision) -> RunLength | None:
    """Fit a two-state Markov chain to whether each draw is below the quantile; None where no fit exists."""
    minimum = precision.independent_draws
    if len(chain) < minimum:
        return None
    below = (chain <= np.quantile(chain, precision.quantile)).astype(np.uint8)
    thin = next((thin for thin in range(1, (len(below) + 1) // 2) if _is_first_order(below[::thin])), None)
    if thin is None:
        return None
    kept = below[::thin]
    (stays_above, falls), (rises, stays_below) = np.bincount(2 * kept[:-1] + kept[1:], minlength=4).reshape(2, 2)
    if not falls or not rises:
        return None
    alpha, beta = falls / (stays_above + falls), rises / (rises + stays_below)
    moves = alpha + beta
    if moves in (1, 2):
        return None
    burn_in = thin * math.ceil(math.log(_BURN_IN_DISTANCE * moves / max(alpha, beta)) / math.log(abs(1 - moves)))
    total = burn_in + thin * precision.draws_for((2 - moves) * alpha * beta / moves**3)
    return RunLength(thin, burn_in, total, minimum, total / minimum)


def _is_first_order(bits: np.ndarray) -> bool:
    """Whether BIC prefers a first-order Markov chain to a second-order one."""
    triples = np.bincount(4 * bits[:-2] + 2 * bits[1:-1] + bits[2:], minlength=8).reshape(2, 2, 2).astype(float)
    a, b, c = np.nonzero(triples)
    fitted = triples.sum(axis=2)[a, b] * triples.sum(axis=0)[b, c] / triples.sum(axis=(0, 2))[b]
    return bool(triples[a, b, c] @ np.log(triples[a, b, c] / fitted) < math.log(len(bits) - 2))
