"""Test whether a law on `cells` symbols is uniform, or at total variation `distance` from it.

Under the alternative, a random one of the cells 2i and 2i + 1 has the chance (1 + 2 distance) / cells, and the
other (1 - 2 distance) / cells.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from nstar.bounds.bound import RISK_SUM, Bound
from nstar.bounds.divergences import discrete
from nstar.bounds.reductions import least_samples
from nstar.bounds.second_moment import Overlap, log_moment_for_risk, overlap_signs
from nstar.bounds.two_point import coins
from nstar.measure.crossing import Target
from nstar.studies.minimax.sampling import alternatives, judge_rejections
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "cells": {"type": "integer", "minimum": 2, "maximum": 10000000, "multipleOf": 2},
        "distance": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.5},
    }
}


class Samples(NamedTuple):
    """Data sets of `size` symbols, as counts[data set, cell], and the distance that the question asks about."""

    counts: csr_array
    size: int
    distance: float


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    truth, cells, distance = alternatives(rng), point["cells"], point["distance"]
    heavy = np.arange(0, cells, 2, dtype=np.int32) + rng.integers(0, 2, cells // 2, dtype=np.int32)
    counts = csr_array((len(truth), cells), dtype=np.int64)
    for before, size in zip([0, *sizes], sizes, strict=False):
        counts = counts + draw_counts(size - before, cells, heavy, 2 * distance * truth, rng)
        yield Trial(Samples(counts, size, distance), truth)


def draw_counts(size: int, cells: int, heavy: np.ndarray, pulls: np.ndarray, rng: np.random.Generator) -> csr_array:
    """One data set for each pull: the chance that a symbol comes from the `heavy` cells instead of from all."""
    if size >= cells:
        chances = np.outer(1 - pulls, np.full(cells, 1 / cells))
        chances[:, heavy] += pulls[:, None] / len(heavy)
        return csr_array(rng.multinomial(size, chances))
    symbols = rng.integers(0, cells, (len(pulls), size), dtype=np.int32)
    pulled = rng.random(symbols.shape) < pulls[:, None]
    symbols[pulled] = rng.choice(heavy, pulled.sum())
    symbols.sort(axis=1)
    starts = size * np.arange(len(pulls) + 1)
    counts = csr_array((np.ones(symbols.size, np.int64), symbols.ravel(), starts), shape=(len(pulls), cells))
    counts.sum_duplicates()
    return counts


def judge(answer: np.ndarray | None, truth: np.ndarray) -> dict[str, np.ndarray]:
    return judge_rejections(answer, truth)


def bounds(point: Point, target: Target | None) -> Iterator[Bound]:
    if not target or target.measure != RISK_SUM:
        return
    cells, distance, risk = point["cells"], point["distance"], target.level
    overlap, log_kernel = mixture_kernel(cells, distance)
    yield overlap.samples(log_kernel, risk_sum=risk).named("mixture")
    closed = math.sqrt(cells * log_moment_for_risk(risk_sum=risk)) / (4 * distance**2)
    yield Bound("mixture, closed form", "n_star", closed)
    # Against one known alternative, a symbol tells only whether its cell is heavy.
    exact = least_samples(lambda n: coins(0.5, 0.5 + distance, n), risk_sum=risk)
    yield exact.named("two points, exact TV", "lower")
    coin = discrete([0.5, 0.5], [0.5 - distance, 0.5 + distance])
    yield Bound("two points, Pinsker", "n_star", 2 * (1 - risk) ** 2 / min(coin.kl, coin.kl_reverse))


def mixture_kernel(cells: int, distance: float) -> tuple[Overlap, np.ndarray]:
    overlap = overlap_signs(cells // 2)
    return overlap, np.log1p(8 * distance**2 * overlap.values / cells)
