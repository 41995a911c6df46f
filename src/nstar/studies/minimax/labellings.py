"""Learn any labelling of a few points from true labels.

The data are the labels, -1 or +1, with 0 for a point not yet seen. As a method it tosses a coin for those.
"""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.bounds.reductions import to_estimation
from nstar.bounds.two_point import coupling
from nstar.studies.minimax.sampling import BATCH
from nstar.studies.minimax.thresholds import LOSS
from nstar.studies.trial import Draws, Point, Trial

SCHEMA = {
    "properties": {
        "points": {"type": "integer", "minimum": 2, "maximum": 16384},
        "masses": {"enum": ["uniform", "skewed"]},
    }
}


def draw(point: Point, sizes: list[int], rng: np.random.Generator) -> Draws:
    """Skewed masses depend on n, so each size has a sample of its own."""
    labels = rng.choice(np.array([-1, 1], np.int8), (BATCH, point["points"]))
    for n in sizes:
        masses = _masses(point, n)
        yield Trial(labels * (rng.multinomial(n, masses, BATCH) > 0), (labels, masses))


def estimate(data: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return np.where(data == 0, rng.choice(np.array([-1, 1], np.int8), data.shape), data)


def judge(answer: np.ndarray | None, truth: tuple[np.ndarray, np.ndarray]) -> dict[str, np.ndarray]:
    labels, masses = truth
    return {LOSS: np.ones(BATCH) if answer is None else (answer != labels) @ masses}


def bounds(point: Point, sizes: list[int]) -> Iterator[Bound]:
    """Assouad's sum of one two-point bound for each label; the coin meets it."""
    for n in sizes:
        risk = sum(to_estimation(coupling(mass, n), mass).value for mass in _masses(point, n))
        yield Bound("Assouad", LOSS, risk).at(samples=n)


def _masses(point: Point, n: int) -> np.ndarray:
    """Skewed: all points but the last are just rare enough to stay unseen with a fixed chance."""
    points = point["points"]
    rare = 1 / points if point["masses"] == "uniform" else 1 / max(points, n + 1)
    return np.append(np.full(points - 1, rare), 1 - (points - 1) * rare)
