"""The permutation test of `nstar compare`, on fitted weights."""

import numpy as np

from nstar.ising.change.comparison import compare
from nstar.ising.counts import Counts

OPTIONS = {
    "properties": {
        "permutations": {"type": "integer", "minimum": 1},
        "equal": {"enum": ["couplings", "distributions"]},
    }
}


def estimate(data: tuple[Counts, Counts], permutations: int, equal: str, rng: np.random.Generator) -> dict[str, float]:
    found = compare(*data, permutations=permutations, null=equal, rng=rng, cores=1)
    return {"max_weight": found.p_value, "strength": found.strength_p}
