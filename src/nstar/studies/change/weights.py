"""The permutation test of `nstar compare`, on fitted weights."""

import numpy as np

from nstar.ising.change.comparison import compare
from nstar.ising.counts import Counts
from nstar.studies.change.ring import LEVEL

OPTIONS = {
    "properties": {
        "permutations": {"type": "integer", "minimum": 1},
        "equal": {"enum": ["couplings", "distributions"]},
    }
}

_CHECKS = (19, 40)


def estimate(data: tuple[Counts, Counts], permutations: int, equal: str, rng: np.random.Generator) -> dict[str, float]:
    """It stops once neither test can reject, so a p-value above the level may be too small; no decision changes."""
    reached = np.zeros(2)
    starts = [0, *(start for start in _CHECKS if start + _CHECKS[0] <= permutations)]
    for count in np.diff([*starts, permutations]).tolist():
        found = compare(*data, permutations=count, null=equal, rng=rng, cores=1)
        reached += np.rint(np.array([found.p_value, found.strength_p]) * (count + 1)) - 1
        p = (1 + reached) / (permutations + 1)
        if p.min() > LEVEL:
            break
    return {"max_weight": p[0], "strength": p[1]}
