"""Local search: move one item at a time to its best place."""

import numpy as np

from nstar.jit import kernel
from nstar.ranking.orders import excess

_KICKS_PER_ITEM, _KICK_WIDTH = 3, 25
# Each kick costs a few passes over the table; together they read about this many entries.
_KICK_WORK = 10**8


def improved(margins: np.ndarray, order: np.ndarray) -> np.ndarray:
    """An order, no worse than this one, in which no single item gains by moving."""
    order = order.astype(np.int64)
    _move_items(margins, order)
    return order


def shaken(margins: np.ndarray, order: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Iterated local search: shuffle a stretch of the order, improve it, and keep the result unless it is worse."""
    size, least = len(order), excess(margins, order)
    for start in rng.integers(size, size=min(_KICKS_PER_ITEM * size, _KICK_WORK // size**2)):
        trial = order.copy()
        rng.shuffle(trial[max(start - _KICK_WIDTH // 2, 0) : start + _KICK_WIDTH // 2])
        _move_items(margins, trial)
        if (found := excess(margins, trial)) <= least:
            order, least = trial, found
    return order


@kernel
def _move_items(margins: np.ndarray, order: np.ndarray) -> None:
    size, place, settled = len(order), 0, 0
    while settled < size:
        item, best, best_gain = order[place], place, 0
        for step in (-1, 1):
            gain = 0
            for other in range(place + step, size if step > 0 else -1, step):
                gain -= step * margins[item, order[other]]
                if gain > best_gain:
                    best, best_gain = other, gain
        step = 1 if best > place else -1
        for other in range(place, best, step):
            order[other] = order[other + step]
        order[best] = item
        settled = 0 if best_gain else settled + 1
        place = (place + 1) % size
