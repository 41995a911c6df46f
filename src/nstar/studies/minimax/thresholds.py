"""Learn a threshold on [0, 1] from uniform points with true labels.

The data are the ends of the interval of consistent thresholds. As a method it takes the midpoint.
"""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.bounds.divergences import discrete
from nstar.bounds.reductions import to_estimation
from nstar.bounds.two_point import coupling, pinsker
from nstar.studies.minimax.sampling import BATCH
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {"properties": {"threshold": {"type": "number", "minimum": 0, "maximum": 1}}}

LOSS = "disagreement"


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    threshold = point["threshold"]
    ends, reached = np.array([0.0, 1.0]), np.zeros((BATCH, 2))
    for more in np.diff(sizes, prepend=0):
        below = rng.binomial(more, threshold, BATCH)
        # The largest of k uniforms is U^(1/k), and 0 if there are none.
        with np.errstate(divide="ignore"):
            reached = np.maximum(reached, rng.random((BATCH, 2)) ** (1 / np.column_stack([below, more - below])))
        yield Trial(ends + (threshold - ends) * reached, threshold)


def estimate(data: np.ndarray) -> np.ndarray:
    return data.mean(axis=1)


def judge(answer: np.ndarray | None, truth: float) -> dict[str, np.ndarray]:
    return {LOSS: np.ones(BATCH) if answer is None else np.abs(answer - truth)}


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    t = point["threshold"]
    for n in sizes:
        gap = 1 / (n + 1)
        midpoint = (1 - t ** (n + 1) - (1 - t) ** (n + 1) + abs(1 - 2 * t) ** (n + 1)) * gap / 2
        yield Bound("midpoint", LOSS, midpoint, "exact").at(samples=n)
        yield to_estimation(coupling(gap, n), gap / 2, LOSS).named("two points").at(samples=n)
        # A point falls outside the gap between two thresholds, or inside it with one label or the other.
        labelled = discrete([1 - gap, gap, 0], [1 - gap, 0, gap])
        yield to_estimation(pinsker(labelled.power(n)), gap / 2, LOSS).at(samples=n)
