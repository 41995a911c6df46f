"""The samples that the best test needs to tell two laws of one visible bit apart, against their distance.

`symmetric` is Bernoulli((1 - tv) / 2) against Bernoulli((1 + tv) / 2), as for a circuit and the same circuit with
the visible input negated. `one_sided` is Bernoulli(0) against Bernoulli(tv).
"""

from collections.abc import Iterator

from nstar.bounds.bound import Bound
from nstar.bounds.divergences import discrete
from nstar.bounds.reductions import least_samples
from nstar.bounds.two_point import affinity, coins
from nstar.studies.trial import Point

SCHEMA = {
    "properties": {
        "pair": {"enum": ["symmetric", "one_sided"]},
        "error": {"type": "number", "exclusiveMinimum": 0, "exclusiveMaximum": 0.5, "default": 0.05},
    }
}

_DISTANCES = (1, 0.7, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01)


def bounds(point: Point) -> Iterator[Bound]:
    for tv in _DISTANCES:
        low = (1 - tv) / 2 if point["pair"] == "symmetric" else 0
        yield from (bound.at(tv=tv) for bound in samples_needed(low, low + tv, point["error"]))


def samples_needed(first: float, second: float, error: float) -> tuple[Bound, Bound]:
    """For this average error between two coins: exactly, and by Le Cam's bound from their affinity."""
    divergences = discrete([1 - first, first], [1 - second, second])
    return (
        least_samples(lambda n: coins(first, second, n), risk_average=error).named("best test"),
        least_samples(lambda n: affinity(divergences.power(n)), risk_average=error).named("Le Cam"),
    )
