"""Complete strict ballots without an n x n table: cut the items into blocks that no majority crosses backwards.

places[item, ballot] is where the ballot puts the item. Number the items by a rough order, and let D(a) be a's
distance from its number, summed over the r voters. A voter who reverses two items g apart adds at least g + 1 to
their two sums. So a majority can reverse them only if 2 (D(a) + D(b)) > (g + 1) r, and other pairs need no count.
"""

import numpy as np

from nstar.jit import inline, kernel
from nstar.ranking.orders import MAX_ITEMS
from nstar.ranking.solver import Component, Limits, solve, solve_pieces


def mean_rank(places: np.ndarray, counts: np.ndarray | None = None) -> np.ndarray:
    """The items by their mean place (Borda); ties go to the lowest item."""
    return np.argsort(places.sum(axis=-1) if counts is None else places @ counts, kind="stable")


def solve_places(places: np.ndarray, counts: np.ndarray, limits: Limits) -> tuple[np.ndarray, list[Component]]:
    """A Kemeny order, and its components of more than one item."""
    places = np.ascontiguousarray(places, dtype=np.int32)
    order = mean_rank(places, counts)
    reach = _tidy_and_reach(places, counts, order)
    stops = np.flatnonzero(np.maximum.accumulate(reach) == np.arange(len(order))) + 1
    return solve_pieces(order, stops, lambda items: solve(margins_among(places, counts, items).clip(0), limits))


def margins_among(places: np.ndarray, counts: np.ndarray, items: np.ndarray) -> np.ndarray:
    return _margins(np.ascontiguousarray(places[items], dtype=np.int32), counts, counts.sum())


@inline
def _votes(places: np.ndarray, counts: np.ndarray, a: int, b: int) -> int:
    """For a before b."""
    votes = 0
    for ballot in range(len(counts)):
        votes += counts[ballot] & -np.int64(places[a, ballot] < places[b, ballot])
    return votes


@kernel
def _margins(places: np.ndarray, counts: np.ndarray, voters: int) -> np.ndarray:
    margins = np.zeros((len(places), len(places)), np.int64)
    for a in range(len(places)):
        for b in range(a):
            margins[a, b] = 2 * _votes(places, counts, a, b) - voters
            margins[b, a] = -margins[a, b]
    return margins


@kernel
def _tidy_and_reach(places: np.ndarray, counts: np.ndarray, order: np.ndarray) -> np.ndarray:
    """Swap neighbours whom the majority reverses. Then, for each place, find the last one whose item beats it."""
    size, voters = len(order), 0
    for count in counts:
        voters += count
    for start in range(1, size):
        i = start
        while i and 2 * _votes(places, counts, order[i], order[i - 1]) > voters:
            order[i], order[i - 1] = order[i - 1], order[i]
            i -= 1
    reach, spread = np.zeros(size, np.int64), np.zeros(size, np.int64)
    for i in range(size):
        total = 0
        for ballot in range(len(counts)):
            total += counts[ballot] * abs(places[order[i], ballot] - i)
        reach[i], spread[i] = i, total
    for i in range(size):
        # Each pair is looked at from its item of greater spread, farthest first.
        for gap in range(min(4 * spread[i] // voters, size - 1), 1, -1):
            for j in (i - gap, i + gap):
                low, high = min(i, j), max(i, j)
                if low < 0 or high >= size or reach[low] >= high or spread[j] > spread[i]:
                    continue
                possible = 2 * (spread[i] + spread[j]) > (gap + 1) * voters
                if possible and 2 * _votes(places, counts, order[high], order[low]) > voters:
                    reach[low] = high
                    if gap >= MAX_ITEMS:
                        return reach
    return reach
