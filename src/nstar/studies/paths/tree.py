"""The binary tree, exactly: the GLRT's power and critical signal, for n = 4, 8, ... levels up to `deepest`."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.paths.intersections import CRITICAL_SIGNAL, tree_pairs
from nstar.paths.tree import LIMIT, TreeTest
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "deepest": {"type": "integer", "minimum": 4, "maximum": 4096},
        "alpha": {"type": "number", "exclusiveMinimum": 0, "maximum": 0.25, "default": 0.05},
        "goal": {"type": "number", "minimum": 0.5, "exclusiveMaximum": 1, "default": 0.95},
    },
}


def bounds(point: Point) -> Iterator[Bound]:
    for exponent in range(2, point["deepest"].bit_length()):
        n = 2**exponent
        test = TreeTest(n, point["alpha"])
        yield Bound("GLRT", CRITICAL_SIGNAL, test.critical_signal(point["goal"]), "exact").at(n=n)
        yield Bound("limit", "asymptotic_signal", LIMIT, "exact").at(n=n)
        yield tree_pairs(n).signal_bound(point["alpha"], point["goal"]).at(n=n)
        if exponent % 2 == 0:
            for signal in np.round(np.append(np.arange(0, 1, 0.1), np.arange(1, 1.61, 0.04)), 10).tolist():
                yield Bound("GLRT", "power", test.power(signal), "exact").at(n=n, signal=signal)
