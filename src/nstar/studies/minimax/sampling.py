"""What the examples share. Their trials are cheap, so one replicate is a batch of them."""

import math
from collections.abc import Iterator

import numpy as np

from nstar.bounds.scores import rejection_scores

BATCH = 500
_CURVE_STEPS = 60


def running_means(means: np.ndarray, sizes: list[int], rng: np.random.Generator) -> Iterator[np.ndarray]:
    """The sample means of growing samples from N(means, 1), at a cost that does not depend on the sizes."""
    noise = np.zeros(means.shape)
    for before, size in zip([0, *sizes], sizes, strict=False):
        noise += math.sqrt(size - before) * rng.standard_normal(means.shape)
        yield means + noise / size


def alternatives(rng: np.random.Generator) -> np.ndarray:
    """Which data sets of a batch follow the alternative: one of each kind a trial, in random order."""
    return rng.permutation(2 * BATCH) < BATCH


def judge_rejections(answer: np.ndarray | None, truth: np.ndarray) -> dict[str, np.ndarray]:
    rejects = ~truth if answer is None else answer
    return rejection_scores(rejects[~truth], rejects[truth])


def curve_sizes(sizes: list[int]) -> list[int]:
    """The ladder, and enough sizes from 0 for a smooth curve against sqrt(n)."""
    return sorted({*sizes, *(sizes[-1] * step**2 // _CURVE_STEPS**2 for step in range(_CURVE_STEPS + 1))})
