"""Which way does a coin lean? A study that costs nothing, for tests of the workflow."""

import numpy as np

from nstar.bounds.bound import Bound
from nstar.studies.trial import Trial

SCHEMA = {"properties": {"bias": {"type": "number"}}}


def draw(point, sizes, rng):
    heads = np.cumsum(rng.binomial(np.diff(sizes, prepend=0), 0.5 + point["bias"]))
    yield from map(Trial, zip(heads, sizes, strict=True))


def judge(answer):
    return {"success": bool(answer)}


def bounds(point):
    yield Bound("crude", "n_star", 0.01 / point["bias"] ** 2)
