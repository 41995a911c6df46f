"""The PSPACE chain: the mixing time against the weight of the heavy edges, for a machine that accepts or rejects."""

from collections.abc import Iterator

from nstar.bounds.bound import Bound
from nstar.mcmc.gadgets import machine_chain
from nstar.studies.hardness.times import time_to
from nstar.studies.trial import Point

SCHEMA = {"properties": {"bits": {"type": "integer", "minimum": 1, "maximum": 8}}}

_WEIGHTS = [10**power for power in range(7)]


def bounds(point: Point) -> Iterator[Bound]:
    for method, satisfying in (("accepts", [1]), ("rejects", [])):
        for weight in _WEIGHTS:
            yield time_to(method, machine_chain(point["bits"], satisfying, weight), 1 / 4).at(weight=weight)
