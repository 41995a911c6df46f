"""Two-state mixtures of quartets that no method can resolve, and why four states escape them."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.phylogeny.quartets import QUARTETS, linear_invariant, mimic, quartet_law, star_mixture
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "s": {"type": "number", "exclusiveMinimum": 0, "default": 0.4},
        "z": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1, "default": 0.8},
        "c": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 1, "default": 0.7},
    }
}

_STAR, _FOUR_STATE = (0.9, 0.4), np.array([0.9, 0.8, 0.7, 0.6, 0.5])


def bounds(point: Point) -> Iterator[Bound]:
    yield _against("mimic", "12|34", "13|24", *mimic(point["s"], point["z"], point["c"]))
    for topology in QUARTETS:
        yield _against("one law, three topologies", topology, "star", *star_mixture(topology, *_STAR))
    for topology in QUARTETS:
        value = linear_invariant(quartet_law(topology, _FOUR_STATE, states=4))
        yield Bound("four states", "linear_invariant", value, "exact").at(
            states=4, topology=topology, thetas=_listed(_FOUR_STATE)
        )


def _against(example: str, topology: str, rival: str, *thetas: np.ndarray) -> Bound:
    *mixed, single = thetas
    # A star is any quartet whose inner edge always copies.
    difference = quartet_law(topology, *mixed) - quartet_law(topology if rival == "star" else rival, single)
    return Bound(example, "largest_difference", np.abs(difference).max(), "exact").at(
        states=2, topology=topology, thetas=" and ".join(map(_listed, mixed)), rival=rival, rival_thetas=_listed(single)
    )


def _listed(thetas: np.ndarray) -> str:
    return f"({' '.join(f'{theta:.6g}' for theta in thetas)})"
