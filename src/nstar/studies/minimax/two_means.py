"""Test N(-mean, 1) against N(mean, 1), where the two-point inequalities can be set beside the exact risk.

As a method it is the sign of the sample mean, which is the best test.
"""

import math
from collections.abc import Iterator

import numpy as np
from scipy.special import ndtr

from nstar.bounds.bound import RISK_SUM, Bound
from nstar.bounds.divergences import gaussian
from nstar.bounds.second_moment import mixture
from nstar.bounds.two_point import affinity, affinity_upper, bretagnolle_huber, pinsker
from nstar.studies.minimax.sampling import alternatives, curve_sizes, judge_rejections, running_means
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {"properties": {"mean": {"type": "number", "exclusiveMinimum": 0}}}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    truth = alternatives(rng)
    for means in running_means(np.where(truth, point["mean"], -point["mean"]), sizes, rng):
        yield Trial(means, truth)


def estimate(data: np.ndarray) -> np.ndarray:
    return data > 0


def judge(answer: np.ndarray | None, truth: np.ndarray) -> dict[str, np.ndarray]:
    return judge_rejections(answer, truth)


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    sample = gaussian(-point["mean"], 1, point["mean"], 1)
    for n in curve_sizes(sizes):
        data = sample.power(n)
        yield exact_risk(point["mean"] * math.sqrt(n)).at(samples=n)
        yield from (bound(data).at(samples=n) for bound in (pinsker, bretagnolle_huber, affinity, affinity_upper))
        yield mixture(data.log1p_chi2).at(samples=n)


def exact_risk(signal: float) -> Bound:
    """1 - TV at signal = mean sqrt(n)."""
    return Bound("Neyman-Pearson", RISK_SUM, 2 * float(ndtr(-signal)), "exact")


def pinsker_risk(signal: float) -> Bound:
    return pinsker(gaussian(-signal, 1, signal, 1))
