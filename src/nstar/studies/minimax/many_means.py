"""Name which of M coordinates has the nonzero mean, where the forms of Fano can be set beside the exact error.

As a method it names the largest sample mean, which is the best rule.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.integrate import quad
from scipy.special import log_ndtr

from nstar.bounds.bound import RISK_AVERAGE, Bound
from nstar.bounds.fano import fano
from nstar.studies.minimax.sampling import BATCH, curve_sizes, running_means
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "hypotheses": {"type": "integer", "minimum": 2, "maximum": 16384},
        "mean": {"type": "number", "exclusiveMinimum": 0},
    }
}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    truth = rng.integers(0, point["hypotheses"], BATCH)
    for means in running_means(point["mean"] * np.equal.outer(truth, range(point["hypotheses"])), sizes, rng):
        yield Trial(means, truth)


def estimate(data: np.ndarray) -> np.ndarray:
    return data.argmax(axis=1)


def judge(answer: np.ndarray | None, truth: np.ndarray) -> dict[str, np.ndarray]:
    return {RISK_AVERAGE: np.ones(BATCH, bool) if answer is None else answer != truth}


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    for n in curve_sizes(sizes):
        yield from (bound.at(samples=n) for bound in errors(point["hypotheses"], point["mean"] * math.sqrt(n)))


def errors(hypotheses: int, signal: float) -> Iterator[Bound]:
    """At signal = mean sqrt(n). The centre is the normal law at the mean of the means."""
    log_hypotheses, centre = math.log(hypotheses), signal**2 / 2 * (1 - 1 / hypotheses)
    yield Bound("best rule", RISK_AVERAGE, _least_error(hypotheses, signal), "exact")
    yield fano(log_hypotheses, centre, "sharp")
    yield fano(log_hypotheses, centre, "weak")
    yield fano(log_hypotheses, 2 * centre, "weak").named("Fano, weak, pairwise")


def _least_error(hypotheses: int, signal: float) -> float:
    def beaten(noise: float) -> float:
        return -math.expm1((hypotheses - 1) * log_ndtr(noise + signal)) * math.exp(-(noise**2) / 2)

    # Errors at a strong signal come from noise near -signal / 2.
    return quad(beaten, -signal / 2 - 12, 12, epsabs=0, epsrel=1e-11, limit=200)[0] / math.sqrt(2 * math.pi)
