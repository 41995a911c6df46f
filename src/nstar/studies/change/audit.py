"""Do the printed theorems follow from their ensembles? The exact second-moment bound over each, on a grid.

A ratio of at least 1 proves the theorem at that point.
"""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.ising.change.ensembles import holed, matching
from nstar.ising.change.theorems import (
    MIN_DEGREE,
    THEOREM_1,
    THEOREM_2,
    least_beta,
    log_theorem2_formula,
    theorem1,
)
from nstar.ising.change.units import Clique, hole_size
from nstar.studies.trial import Point

SCHEMA = {"properties": {"steps": {"type": "integer", "minimum": 2, "maximum": 100}}}

MAX_NODES, MAX_DEGREE, MAX_BETA = 10**9, 1000, 30
# The ratio for Theorem 1 does not depend on the weight.
_ALPHA = 0.2
_SMALL_BETA = 0.01

Ratios = Iterable[tuple[float, Point]]


def bounds(point: Point) -> Iterator[Bound]:
    steps = point["steps"]
    sizes = [(p, k) for p in _whole(8, MAX_NODES, 4 * steps) for k in _whole(1, int(np.cbrt(p) / 2), steps)]
    pairs = [(matching(p, k, _ALPHA), theorem1(p, k, _ALPHA), {"nodes": p, "changes": k}) for p, k in sizes]
    ratios = [(each.second_moment_samples().log_value - printed.log_value, at) for each, printed, at in pairs]
    yield least_ratio(THEOREM_1, ratios)
    moment, at = max(((each.log_second_moment(n.value), at) for each, n, at in pairs), key=lambda found: found[0])
    yield Bound(THEOREM_1, "largest_second_moment", math.exp(moment), "exact").at(points=len(pairs), **at)

    degrees = sorted({*range(MIN_DEGREE, MIN_DEGREE + steps), *_whole(MIN_DEGREE, MAX_DEGREE, steps)})
    grids = {
        THEOREM_2: lambda least: np.geomspace(least or _SMALL_BETA, MAX_BETA, steps // 2 + 1),
        f"{THEOREM_2}, below its least beta": lambda least: least * np.geomspace(0.01, 1, steps // 2 + 1)[:-1],
    }
    for name, weights in grids.items():
        betas = {degree: weights(least_beta(degree)).tolist() for degree in degrees}
        found = (clique_ratios(d, hole_size(d), betas[d], steps) for d in degrees if all(betas[d]))
        yield least_ratio(name, (ratio for each in found for ratio in each))


def clique_ratios(degree: int, hole: int, weights: list[float], steps: int) -> Ratios:
    """The log of the block ensemble's bound over Theorem 2's.

    Rounding hurts most just short of another whole clique, and just past a whole number of holes.
    """
    size, edges = degree + 1, math.comb(hole, 2)
    nodes = {*(size * k - 1 for k in range(2, 2 + steps // 2)), *_whole(size, MAX_NODES, steps // 2 + 1)}
    cliques = [Clique(degree, hole, beta) for beta in weights]
    growths = [clique.log_growth for clique in cliques]
    for p in sorted(nodes):
        for changes in sorted({edges + 1, 2 * edges + 1, *_whole(1, p // 2, steps // 2 + 1)}):
            if 2 * changes <= p:
                # n g is the same at every weight, so one root serves them all.
                reach = holed(cliques[0], p, changes).second_moment_samples().log_value + growths[0]
                for beta, growth in zip(weights, growths, strict=True):
                    ratio = reach - growth - log_theorem2_formula(p, degree, changes, beta)
                    yield ratio, {"nodes": p, "changes": changes, "degree": degree, "beta": beta}


def least_ratio(name: str, log_ratios: Ratios) -> Bound:
    found = list(log_ratios)
    least, at = min(found, key=lambda ratio: ratio[0])
    return Bound(name, "least_ratio", math.exp(least), "exact").at(points=len(found), **at)


def _whole(first: int, last: int, count: int) -> list[int]:
    return sorted({round(value) for value in np.geomspace(first, last, count).tolist()})
