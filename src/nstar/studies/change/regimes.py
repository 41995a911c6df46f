"""The printed bounds along the common weight alpha = beta, or along the degree, with the other one held."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound, best
from nstar.ising.change.ensembles import cliques, matching
from nstar.ising.change.theorems import crossover, structure_learning, theorem1, theorem2
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "along": {"enum": ["weight", "degree"]},
        "held": {"type": "number", "exclusiveMinimum": 0},
        "first": {"type": "number", "exclusiveMinimum": 0},
        "last": {"type": "number", "exclusiveMinimum": 0},
        "count": {"type": "integer", "minimum": 2},
        "nodes": {"type": "integer", "minimum": 2},
        "changes": {"type": "integer", "minimum": 1},
    }
}


def bounds(point: Point) -> Iterator[Bound]:
    nodes, changes, held = point["nodes"], point["changes"], point["held"]
    steps = np.geomspace(point["first"], point["last"], point["count"])
    if point["along"] == "weight":
        places = [(int(held), weight) for weight in steps.tolist()]
        turn = crossover(nodes, int(held), changes)
        yield Bound("crossover", "weight", turn, "exact").at(degree=int(held))
    else:
        places = [(degree, held) for degree in sorted({round(step) for step in steps.tolist()})]
        flat = theorem1(nodes, changes, held).log_value
        degrees = range(places[0][0], places[-1][0] + 1)
        turn = next((d for d in degrees if theorem2(nodes, d, changes, held).log_value > flat), np.nan)
        yield Bound("crossover", "degree", turn, "exact").at(weight=held)
    for degree, weight in places:
        ensembles = matching(nodes, changes, weight), cliques(nodes, degree, changes, weight)
        for bound in (
            theorem1(nodes, changes, weight),
            theorem2(nodes, degree, changes, weight),
            best((ensemble.second_moment_samples() for ensemble in ensembles), "second moment"),
            structure_learning(nodes, degree, weight, weight),
        ):
            yield bound.at(degree=degree, weight=weight)
