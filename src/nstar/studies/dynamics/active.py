"""D-RISE on states chosen by the entropy of their update (Dutt et al., 2021)."""

from functools import partial

import numpy as np

from nstar.ising.active import learn_actively
from nstar.studies.dynamics.nodewise import TOLERANCE
from nstar.studies.dynamics.recovery import Queries

OPTIONS = {"properties": {"c": {"type": "number", "exclusiveMinimum": 0}}}


def estimate(data: Queries, c: float, rng: np.random.Generator) -> np.ndarray:
    """`c` is per node, as for the passive methods: on the total of p nodes it is c * sqrt(p)."""
    update = partial(data.update, rng=rng)
    return learn_actively(update, data.size, data.budget, c * data.size**0.5, rng, TOLERANCE).rows.astype(np.float32)
