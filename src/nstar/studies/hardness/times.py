"""A chain's exact times and distances as rows of a table."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from nstar.bounds.bound import Bound
from nstar.mcmc.mixing import MAX_STEPS, Chain


def time_to(method: str, chain: Chain, distance: float, start: ArrayLike | None = None) -> Bound:
    steps = chain.mixing_time(distance, start)
    if steps is None:
        return Bound.missing(method, "mixing_time", f"it is beyond {MAX_STEPS:.2g} steps", "exact")
    return Bound(method, "mixing_time", steps, "exact")


def distance_curve(method: str, chain: Chain, times: Sequence[int], start: ArrayLike) -> Iterator[Bound]:
    for steps, distance in zip(times, chain.distances(times, start), strict=True):
        # Smaller digits are rounding errors, which differ from machine to machine.
        yield Bound(method, "distance", round(distance, 13), "exact").at(steps=steps)


def spaced_times(decades: int) -> list[int]:
    """Ten to a decade, from 1."""
    return sorted(set(np.logspace(0, decades, 10 * decades + 1).round().astype(int).tolist()))
