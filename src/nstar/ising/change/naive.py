"""Learn and compare: fit each data set, and see where the two graphs differ."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.learning import learn


class GraphChange(NamedTuple):
    """`edges` is a symmetric matrix that marks the pairs joined in just one of the graphs."""

    changed: bool
    edges: np.ndarray


def learn_and_compare(
    first: ArrayLike | Counts, second: ArrayLike | Counts, alpha: float, changes: int = 1, method: str = "rple"
) -> GraphChange:
    """Keep the couplings of size alpha / 2 or more, and report a change from changes / 2 differing edges.

    It needs alpha, the size of the weakest true coupling, and gives no p-value.
    """
    if not (alpha > 0 and changes >= 1):
        raise InputError(f"alpha must be above 0 and changes at least 1, not {alpha} and {changes}")
    one, two = (np.abs(learn(group, method, cores=1, warn=False).couplings) >= alpha / 2 for group in (first, second))
    if one.shape != two.shape:
        raise InputError(f"the groups have {len(one)} and {len(two)} variables; they need the same ones")
    edges = one != two
    return GraphChange(bool(np.triu(edges).sum() >= changes / 2), edges)
