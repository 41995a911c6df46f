"""The coNP chain on {0, 1}^n for a formula with no solution, and with one, whose loop weighs n^4."""

from collections.abc import Iterator

from nstar.bounds.bound import Bound
from nstar.mcmc.gadgets import hamming_chain, hypercube_chain
from nstar.studies.hardness.times import distance_curve, spaced_times, time_to
from nstar.studies.trial import Point

SCHEMA = {"properties": {"n": {"type": "integer", "minimum": 2, "maximum": 512}}}

_NEAR, _LARGEST_FULL = 1 / 3, 8


def bounds(point: Point) -> Iterator[Bound]:
    n = point["n"]
    # With no solution every start is alike, so state 0 is also the worst.
    empty, trapped = hamming_chain(n, n), hamming_chain(n, n**4)
    twice = 2 * int(time_to("no solution", empty, _NEAR, 0).value)
    for method, chain, start in (
        ("no solution", empty, 0),
        ("from solution", trapped, 0),
        ("from antipode", trapped, n),
    ):
        yield time_to(method, chain, _NEAR, start)
        yield Bound(method, "distance_at_2T", chain.distances([twice], start)[0], "exact")
        yield from distance_curve(method, chain, spaced_times(5), start)
    if n <= _LARGEST_FULL:
        yield time_to("worst start", hypercube_chain(n, [0], n**4), _NEAR)
