"""The SZK chain between two uniform laws on 100 states each, at total variation distance `gap` in whole percent."""

from collections.abc import Iterator

import numpy as np

from nstar.bounds.bound import Bound
from nstar.bounds.divergences import total_variation
from nstar.mcmc.gadgets import resampling_chain, with_entry
from nstar.studies.hardness.times import distance_curve, time_to
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "gap": {"type": "integer", "minimum": 1, "maximum": 100},
        "delta": {"type": "number", "minimum": 1e-6, "maximum": 0.9},
        "share": {"type": "number", "minimum": 0, "maximum": 1, "default": 0.5},
        "last_step": {"type": "integer", "minimum": 1, "maximum": 10000, "default": 100},
    }
}

_STATES = 100


def bounds(point: Point) -> Iterator[Bound]:
    delta, share, times = point["delta"], point["share"], range(point["last_step"] + 1)
    first = np.append(np.full(_STATES, 1 / _STATES), np.zeros(point["gap"]))
    chain = resampling_chain(first, first[::-1], delta, share)
    formula = (1 - share) * total_variation(first, first[::-1]) * (1 - delta) ** np.array(times)
    yield from (Bound("formula", "distance", formula[steps], "exact").at(steps=steps) for steps in times)
    for method, start in (("start from D0", first), ("fixed start", 0)):
        curve = list(distance_curve(method, chain, times, start))
        yield from curve
        yield _error(method, [each.value for each in curve], formula)
    yield _error("entry state", with_entry(chain, first).distances(times[1:], len(first)), formula[:-1])
    yield time_to("worst start", chain, 1 / 4)


def _error(method: str, distances: list[float], formula: np.ndarray) -> Bound:
    """Taken here because tables keep only 12 digits."""
    return Bound(method, "formula_error", round(np.abs(distances - formula).max(), 13), "exact")
