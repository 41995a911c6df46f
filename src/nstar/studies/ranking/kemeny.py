"""The Kemeny order of each trial's ballots. A trial that cannot be certified raises."""

import numpy as np

from nstar.ranking.blocks import solve_places
from nstar.ranking.solver import Component, Limits
from nstar.studies.ranking.ballots import compact

# Not seconds, so that no result depends on a clock.
LIMITS = Limits(rounds=40)


def estimate(data: np.ndarray) -> np.ndarray:
    counts = np.ones(data.shape[2], np.int64)
    return compact(np.array([certified(*solve_places(places, counts, LIMITS)) for places in data]))


def certified(order: np.ndarray, parts: list[Component]) -> np.ndarray:
    if any(part.gap for part in parts):
        raise RuntimeError(f"no order was certified within {LIMITS.rounds} rounds")
    return order
