"""The numbers that put the paper's doubtful statements to the test. `claims` says what each should be."""

import math
from collections.abc import Iterator

from nstar.bounds.bound import Bound
from nstar.ising.change.ensembles import cliques, holed
from nstar.ising.change.theorems import (
    MIN_DEGREE,
    crossover,
    log_theorem2_formula,
    structure_learning,
    theorem1_formula,
    theorem2,
)
from nstar.ising.change.units import Clique
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "nodes": {"type": "integer", "minimum": 10000},
        "degree": {"type": "integer", "minimum": 11, "maximum": 1000},
        "changes": {"type": "integer", "minimum": 1},
        "weight": {"type": "number", "exclusiveMinimum": 0},
    }
}

DEGREES = range(MIN_DEGREE, 1001)
HUGE_GRAPH, COLD = 10**15, 5.0


def bounds(point: Point) -> Iterator[Bound]:
    p, d, changes, weight = (point[name] for name in ("nodes", "degree", "changes", "weight"))

    def learning(delta: float = 1 / 8, nodes: int = p, beta: float = weight) -> float:
        return structure_learning(nodes, d, weight, beta, delta).log_value

    def log_gap(beta: float) -> float:
        """The true ratio of the two bounds, over the stated factor's dependence on beta."""
        return learning(beta=beta) - theorem2(p, d, changes, beta).log_value - 4 * beta * math.sqrt(2 * d)

    groups = HUGE_GRAPH // max(changes, d + 1)
    literal = theorem2(HUGE_GRAPH, d, changes, weight).log_value + math.log(groups / math.log1p(groups))
    rate = (log_theorem2_formula(p, DEGREES[-1], changes, 2) - log_theorem2_formula(p, DEGREES[-1], changes, 1)) / 2
    values = {
        "literal_over_learning": math.exp(literal - learning(nodes=HUGE_GRAPH)),
        "short_holes_floor": _short_holes(0),
        "short_holes_ceiling": _short_holes(1),
        "roomy_hole_ratio": min(_roomy_hole_ratio(p, degree, changes) for degree in DEGREES[:20]),
        "groups_over_stated": cliques(p, d, changes, weight).blocks / (p / changes),
        "theorem1_at_half": theorem1_formula(p, p // 2, weight),
        "remark2_constant": (1 - rate / DEGREES[-1]) * math.sqrt(DEGREES[-1]),
        "surer_over_less_sure": math.exp(learning(0.99) - learning(0.01)),
        "gap_excess_rate": log_gap(COLD + 1) - log_gap(COLD),
        "flat_branch_ends": crossover(p, MIN_DEGREE, changes),
    }
    return (Bound("as printed", quantity, value, "exact") for quantity, value in values.items())


def _short_holes(up: int) -> int:
    """The degrees at which a hole of sqrt(2 d) nodes, rounded down (0) or up (1), has fewer than d edges."""
    return sum(math.comb(math.isqrt(2 * d - up) + up, 2) < d for d in DEGREES)


def _roomy_hole_ratio(nodes: int, degree: int, changes: int) -> float:
    """The exact bound over Theorem 2's with a hole of ceil(sqrt(2 d)) + 1 nodes, which always has enough edges."""
    ensemble = holed(Clique(degree, math.ceil(math.sqrt(2 * degree)) + 1, COLD), nodes, changes)
    return math.exp(ensemble.second_moment_samples().log_value - theorem2(nodes, degree, changes, COLD).log_value)
