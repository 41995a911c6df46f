"""The first edge on the path of direct change estimation (Liu et al., 2017), which needs no solver.

With `permutations`, it is reported only if it has entered at the penalty that a true null passes 5% of the time.
"""

import numpy as np

from nstar.ising.change.kliep import first_edges, largest_penalty, null_penalty
from nstar.ising.change.splits import Pool
from nstar.ising.counts import Counts

OPTIONS = {"properties": {"permutations": {"type": "integer", "minimum": 0, "default": 0}}}


def estimate(data: list[tuple[Counts, Counts]], permutations: int, rng: np.random.Generator) -> list[np.ndarray]:
    return [
        first_edges(pool)
        & (not permutations or largest_penalty(pool, pool.first) > null_penalty(pool, permutations, rng))
        for pool in (Pool.of(*pair) for pair in data)
    ]
