"""Remark 3: the least that the two theorems ask for at a degree, over all weights alpha = beta."""

import math
from collections.abc import Iterator

from nstar.bounds.bound import Bound
from nstar.ising.change.theorems import crossover, theorem1
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "nodes": {"type": "integer", "minimum": 2},
        "degree": {"type": "integer", "minimum": 11},
        "changes": {"type": "integer", "minimum": 1},
    }
}


def bounds(point: Point) -> Iterator[Bound]:
    """Theorem 1 falls with the weight and Theorem 2 rises, so the least is where they cross."""
    nodes, degree, changes = point["nodes"], point["degree"], point["changes"]
    weight, scale = crossover(nodes, degree, changes), degree / math.log(degree)
    least = theorem1(nodes, changes, weight).value
    for quantity, value in {
        "n_min": least,
        "n_min_over_rate": least / (scale**2 * math.log(nodes / changes)),
        "weight": weight,
        "weight_times_d_over_log_d": weight * scale,
    }.items():
        yield Bound("Theorems 1 and 2", quantity, value, "exact")
