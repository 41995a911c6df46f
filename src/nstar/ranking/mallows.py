"""The Mallows model, P(x) = exp(-beta d(x, c)) / Z, and its generalisation with one dispersion for each place.

V_j(x) counts the items after c_j in the centre c that x puts before c_j. The V_j sum to Kendall's distance d and are
independent: V_j takes the values v = 0 .. n - j with weights exp(-theta_j v). Equal thetas give the plain model.
"""

import math

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq
from scipy.special import exprel

from nstar.bits import Seed, new_stream, next_uniform
from nstar.errors import InputError
from nstar.jit import kernel
from nstar.ranking.orders import as_orders, overtakers

# Below this value of m theta the closed forms cancel, and their series are exact to rounding.
_NEARLY_UNIFORM = 1e-2


class Mallows:
    """A centre (an order, or n for 0..n-1) and a dispersion: one beta, or the n - 1 thetas."""

    def __init__(self, centre: ArrayLike, dispersion: ArrayLike) -> None:
        self.centre = as_orders(np.arange(centre) if isinstance(centre, int | np.integer) else centre).ravel()
        theta = np.asarray(dispersion, dtype=float)
        if theta.shape not in ((), (len(self.centre) - 1,)) or not (theta >= 0).all():
            raise InputError(f"the dispersion must be one number or {len(self.centre) - 1}, and none negative")
        self.theta = np.full(len(self.centre) - 1, theta)
        self._choices = np.arange(len(self.centre), 1, -1)

    @property
    def log_partition(self) -> float:
        return float(stage_log_partition(self.theta, self._choices).sum())

    @property
    def mean_distance(self) -> float:
        return float(stage_mean(self.theta, self._choices).sum())

    @property
    def distance_variance(self) -> float:
        t, m = self.theta, self._choices.astype(float)
        with np.errstate(all="ignore"):
            closed = (0.5 / np.sinh(t / 2)) ** 2 - (0.5 * m / np.sinh(m * t / 2)) ** 2
            series = (m**2 - 1) / 12 - t**2 * (m**4 - 1) / 240 + t**4 * (m**6 - 1) / 6048
        return float(np.where(m * t < _NEARLY_UNIFORM, series, closed).sum())

    @property
    def entropy(self) -> float:
        return self.log_partition + float(_weigh(self.theta, stage_mean(self.theta, self._choices)).sum())

    def log_probability(self, orders: ArrayLike) -> np.ndarray:
        """Of one order, or of each row."""
        energy = _weigh(self.theta, overtakers(orders, self.centre)[:, :-1]).sum(axis=1)
        return (-energy - self.log_partition).reshape(np.shape(orders)[:-1])

    def sample(self, count: int, rng: Seed = None) -> np.ndarray:
        """Exact draws, one order in each row, each in time n + d."""
        totals = np.exp(stage_log_partition(self.theta, self._choices))
        return _sample(self.centre, np.exp(-self.theta), totals, count, new_stream(np.random.default_rng(rng)))


def inversion_probability(beta: float, gaps: ArrayLike) -> np.ndarray:
    """That the plain model reverses two items which are `gaps` apart in the centre."""
    k = np.asarray(gaps)
    with np.errstate(all="ignore"):
        far = k / np.expm1(k * beta) - (k + 1) / np.expm1((k + 1) * beta)
    return np.where(k * beta > 1, far, stage_mean(beta, k + 1) - stage_mean(beta, k))


def fit_beta(items: int, mean_distance: float) -> float:
    """The beta of greatest likelihood, given the ballots' mean distance from the centre."""
    if mean_distance >= items * (items - 1) / 4:
        return 0.0
    if mean_distance == 0:
        return math.inf
    choices, most = np.arange(2, items + 1), math.log1p(items / mean_distance)
    return brentq(lambda beta: stage_mean(beta, choices).sum() - mean_distance, 0, most, xtol=1e-15)


def stage_log_partition(theta: ArrayLike, choices: ArrayLike) -> np.ndarray:
    """ln of the sum of exp(-theta v) over v < choices."""
    t, m = np.asarray(theta, dtype=float), np.asarray(choices, dtype=float)
    with np.errstate(all="ignore"):
        steep = np.log1p(-np.exp(-m * t)) - np.log1p(-np.exp(-t))
        return np.where(t > 1, steep, np.log(m * exprel(-m * t) / exprel(-t)))


def stage_mean(theta: ArrayLike, choices: ArrayLike) -> np.ndarray:
    """The mean of v under those weights."""
    t, m = np.asarray(theta, dtype=float), np.asarray(choices, dtype=float)
    with np.errstate(all="ignore"):
        series = (m - 1) / 2 - t * (m**2 - 1) / 12 + t**3 * (m**4 - 1) / 720
        return np.where(m * t < _NEARLY_UNIFORM, series, 1 / np.expm1(t) - m / np.expm1(m * t))


def _weigh(theta: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """theta * counts, in which an infinite theta costs nothing where its count is 0."""
    return np.where(counts > 0, theta, 0) * counts


@kernel
def _sample(centre: np.ndarray, ratios: np.ndarray, totals: np.ndarray, count: int, stream: np.uint64) -> np.ndarray:
    """From the last item to the first, insert each after V_j of those already placed."""
    size = len(centre)
    orders = np.empty((count, size), np.int64)
    for row in range(count):
        orders[row, size - 1] = centre[size - 1]
        for j in range(size - 2, -1, -1):
            stream, uniform = next_uniform(stream)
            left, weight, place = uniform * totals[j] - 1.0, 1.0, j
            while left > 0 and weight > 0 and place < size - 1:
                orders[row, place] = orders[row, place + 1]
                weight *= ratios[j]
                left, place = left - weight, place + 1
            orders[row, place] = centre[j]
    return orders
