"""Estimate the mean of N(theta, I) under squared error. As a method it is the sample mean."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np
from scipy.optimize import minimize_scalar

from nstar.bounds.bound import Bound
from nstar.bounds.fano import fano
from nstar.bounds.packings import gilbert_varshamov
from nstar.bounds.reductions import assouad, to_estimation
from nstar.studies.minimax.sampling import BATCH, running_means
from nstar.studies.minimax.two_means import exact_risk, pinsker_risk
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {"properties": {"dimension": {"type": "integer", "minimum": 1, "maximum": 16384}}}

LOSS = "squared_error"
LECTURE_SIGNAL = 0.5
# The bounds are on the worst case, so the means spread far wider than the noise: shrinking them gains next to nothing.
_PRIOR_SPREAD = 100.0


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    truth = rng.normal(0, _PRIOR_SPREAD, (BATCH, point["dimension"]))
    for means in running_means(truth, sizes, rng):
        yield Trial(means, truth)


def estimate(data: np.ndarray) -> np.ndarray:
    return data


def judge(answer: np.ndarray | None, truth: np.ndarray) -> dict[str, np.ndarray]:
    return {LOSS: np.full(BATCH, np.inf) if answer is None else ((answer - truth) ** 2).sum(axis=1)}


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    """Every risk here is its value for one sample, over n."""
    dimension, signal = point["dimension"], best_signal(exact_risk)
    _, centre = best_packing(dimension, share=1 / 8)
    _, pairwise = best_packing(dimension, share=1 / 4)
    for bound in (
        Bound("sample mean", LOSS, dimension, "exact"),
        assouad(exact_risk(signal), dimension, signal**2, LOSS),
        centre.named("Fano, centre"),
        pairwise.named("Fano, pairwise"),
        two_points(exact_risk, signal).named("two points, exact TV"),
        two_points(pinsker_risk, best_signal(pinsker_risk)).named("two points, Pinsker"),
        two_points(pinsker_risk, LECTURE_SIGNAL).named("two points, as in the lecture"),
    ):
        yield from (replace(bound, value=bound.value / n).at(samples=n) for n in sizes)


def two_points(risk_at: Callable[[float], Bound], signal: float) -> Bound:
    """From the means -signal and +signal along one axis."""
    return to_estimation(risk_at(signal), signal**2, LOSS)


def best_signal(risk_at: Callable[[float], Bound]) -> float:
    found = minimize_scalar(lambda signal: -two_points(risk_at, signal).value, bracket=(0.25, 0.5))
    return float(found.x)


def best_packing(dimension: int, share: float) -> tuple[int, Bound]:
    """The best Hamming distance for weak Fano on the means a v, with v in a packing of the cube, and its bound.

    The information is at most `share` a^2 d: 1/8 from the cube's centre, 1/4 between pairs.
    """
    found = {}
    for distance, words in gilbert_varshamov(dimension).items():
        # The bound is a parabola in a^2, with its top where half of the usable information is spent.
        information = (math.log(words) - math.log(2)) / 2
        square_side = information / (share * dimension)
        found[distance] = to_estimation(fano(math.log(words), information, "weak"), square_side * distance / 4, LOSS)
    return max(found.items(), key=lambda item: item[1].value)
