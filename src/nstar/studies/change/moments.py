"""Permutation tests on the mean products of pairs."""

import numpy as np

from nstar.ising.change.moments import moment_test
from nstar.ising.counts import Counts

OPTIONS = {"properties": {"permutations": {"type": "integer", "minimum": 1}}}


def estimate(data: tuple[Counts, Counts], permutations: int, rng: np.random.Generator) -> dict[str, float]:
    found = moment_test(*data, permutations, rng=rng)
    return {"max_z": found.p_max_z, "sum_z2": found.p_sum_z2}
