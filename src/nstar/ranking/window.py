"""Braverman and Mossel's windowed programme: the best order that moves no item more than k places from a start.

After t items are placed, every start index below t - k is among them and none from t + k on. So the state is a mask
over the 2k indices between, with k of them placed. It cannot tell whether the optimum lies inside its window.
"""

from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.jit import kernel
from nstar.ranking.moves import improved
from nstar.ranking.orders import by_row_sum, margins_of, order_for

WIDEST = 10
_POLISH_WIDTH = 5


def windowed(wins: ArrayLike, k: int, start: ArrayLike | None = None) -> np.ndarray:
    """From the mean-rank order, unless `start` is given. Time n k^2 C(2k, k), and n C(2k, k) bytes. Uncertified."""
    if not 1 <= k <= WIDEST:
        raise InputError(f"the window k must be from 1 to {WIDEST}, not {k}")
    margins = margins_of(wins)
    return _sweep(margins, by_row_sum(margins) if start is None else order_for(wins, start), *_states(k))


def polish(wins: ArrayLike) -> np.ndarray:
    """From the mean-rank order, alternate single moves and the window until neither gains. Uncertified."""
    margins = margins_of(wins)
    return polished(margins, by_row_sum(margins))


def polished(margins: np.ndarray, order: np.ndarray) -> np.ndarray:
    while True:
        moved = improved(margins, order)
        order = _sweep(margins, moved, *_states(_POLISH_WIDTH))
        if np.array_equal(order, moved):
            return order


@cache
def _states(k: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The masks, rising; each mask's number; and its k + 1 free offsets, of which the last is 2k."""
    masks = np.flatnonzero(np.bitwise_count(np.arange(4**k)) == k)
    numbers = np.zeros(4**k, np.int64)
    numbers[masks] = np.arange(len(masks))
    free = np.nonzero(masks[:, None] >> np.arange(2 * k + 1) & 1 == 0)[1]
    return masks, numbers, np.ascontiguousarray(free).reshape(-1, k + 1)


@kernel
def _sweep(
    margins: np.ndarray, start: np.ndarray, masks: np.ndarray, numbers: np.ndarray, free: np.ndarray
) -> np.ndarray:
    """Costs are relative to the start, which is returned unless another order is better."""
    size, states, k, never = len(start), len(masks), free.shape[1] - 1, 1 << 62
    costs, chosen = np.empty((2, states), np.int64), np.empty((size, states), np.uint8)
    near = np.zeros((2 * k + 1, 2 * k + 1), np.int64)
    for state in range(states):
        costs[0, state] = never if state else 0
    for t in range(size):
        now, then = t & 1, 1 - (t & 1)
        for state in range(states):
            costs[then, state] = never
        for offset in range(min(2 * k + 1, size + k - t)):
            for lower in range(max(k - t, 0), offset):
                near[offset, lower] = margins[start[t - k + lower], start[t - k + offset]]
        for state in range(states):
            if costs[now, state] == never:
                continue
            # The index t - k can wait no longer.
            for choice in range(k + 1 if masks[state] & 1 else 1):
                offset, cost = free[state, choice], costs[now, state]
                if t - k + offset >= size:
                    break
                for lower in range(choice):
                    cost += near[offset, free[state, lower]]
                following = numbers[(masks[state] | 1 << offset) >> 1]
                if cost < costs[then, following]:
                    costs[then, following], chosen[t, following] = cost, offset
    order, mask = np.empty(size, np.int64), masks[0]
    for t in range(size - 1, -1, -1):
        taken = np.int64(chosen[t, numbers[mask]]) if costs[size & 1, 0] < 0 else k
        order[t], mask = start[t - k + taken], (mask << 1 | 1) ^ (1 << taken)
    return order
