"""What the Mallows studies draw."""

import numpy as np

from nstar.ranking.mallows import Mallows
from nstar.ranking.orders import places_of


def draw_places(items: int, beta: float, ballots: int, trials: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """places[trial, item, ballot], and centres[trial]. They are uniform, so that breaking ties by item cannot cheat."""
    centres = rng.permuted(np.tile(np.arange(items), (trials, 1)), axis=1)
    places, model = np.empty((trials, items, ballots), np.int32), Mallows(items, beta)
    for trial, centre in enumerate(centres):
        places[trial, centre] = places_of(model.sample(ballots, rng)).T
    return places, compact(centres)


def compact(orders: np.ndarray) -> np.ndarray:
    """Every answer is stored, so each takes the fewest bytes that hold it."""
    return orders.astype(np.min_scalar_type(orders.shape[-1]))
