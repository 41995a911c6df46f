"""Orders, and what they cost.

An order lists the items 0..n-1, best first; its inverse gives each item's place. wins[a, b] counts the
ballots that put a strictly before b, and margins = wins - wins.T.
"""

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.jit import kernel

# A table of pairs takes 200 MB at this size, and the solver holds several.
MAX_ITEMS = 5000
# Sums over all pairs then stay exact in 64 bits, even as the test of uniqueness scales them by n.
MAX_TOTAL_WEIGHT = 10**14


def as_orders(orders: ArrayLike) -> np.ndarray:
    """One order, or one in each row, checked."""
    values = np.asarray(orders)
    if values.ndim not in (1, 2) or not values.size or (np.sort(values) != np.arange(values.shape[-1])).any():
        raise InputError("an order must list each of the items 0 to n - 1 once")
    return np.ascontiguousarray(values, dtype=np.int64)


def margins_of(wins: ArrayLike) -> np.ndarray:
    return differences(as_wins(wins))


def as_wins(wins: ArrayLike) -> np.ndarray:
    """A table of wins, checked."""
    table = np.asarray(wins)
    if table.ndim != 2 or table.shape[0] != table.shape[1] or not table.size:
        raise InputError(f"wins must be a square table, not one of shape {table.shape}")
    check_size(len(table))
    whole = table.dtype.kind in "biu" or (table.dtype.kind == "f" and (table == np.floor(table)).all())
    if not whole or table.min() < 0:
        raise InputError("wins must be whole numbers, none negative: scale fractional weights up")
    if float(table.max()) * table.size > MAX_TOTAL_WEIGHT and table.sum(dtype=float) > MAX_TOTAL_WEIGHT:
        raise InputError(f"the pairs' weights sum to more than {MAX_TOTAL_WEIGHT:.0e}: scale them down")
    return np.ascontiguousarray(table, dtype=np.int64)


def check_size(items: int) -> None:
    if items > MAX_ITEMS:
        raise InputError(f"{items} items must be compared pair by pair, and the limit is {MAX_ITEMS}")


def places_of(orders: np.ndarray) -> np.ndarray:
    """The inverse of each order, along the last axis."""
    places = np.empty_like(orders)
    np.put_along_axis(places, orders, np.arange(orders.shape[-1]), axis=-1)
    return places


def dislocations(order: ArrayLike, other: ArrayLike) -> np.ndarray:
    """How many places apart the two orders put each item."""
    return np.abs(places_of(as_orders(order)) - places_of(as_orders(other)))


def overtakers(orders: ArrayLike, centre: ArrayLike) -> np.ndarray:
    """V[ballot, j]: how many of the items after centre[j] the ballot puts before it."""
    ballots, centre = np.atleast_2d(as_orders(orders)), as_orders(centre)
    if centre.shape != ballots.shape[1:]:
        raise InputError(f"the orders have {ballots.shape[1]} items and the centre has {centre.size}")
    return _overtakers(places_of(ballots), centre)


def distance(orders: ArrayLike, centre: ArrayLike) -> np.ndarray:
    """Kendall's distance from each order to the centre: the pairs that they order differently."""
    return overtakers(orders, centre).sum(axis=1).reshape(np.shape(orders)[:-1])


def score(wins: ArrayLike, order: ArrayLike) -> int:
    """The (ballot, pair) disagreements with the order."""
    return int(excess(np.ascontiguousarray(wins, dtype=np.int64), order_for(wins, order)))


def pair_bound(wins: ArrayLike) -> int:
    """What the minorities cost in any order."""
    table = np.asarray(wins, dtype=np.int64)
    return int(np.minimum(table, table.T).sum() - table.trace()) // 2


def by_row_sum(table: np.ndarray) -> np.ndarray:
    """The items by falling row sum; ties go to the lowest item. On margins this is the mean-rank (Borda) order."""
    return np.argsort(-table.sum(axis=1), kind="stable")


def order_for(wins: ArrayLike, order: ArrayLike) -> np.ndarray:
    checked = as_orders(order)
    if np.shape(wins) != (checked.size, checked.size):
        raise InputError(f"an order of {checked.size} items does not fit a table of shape {np.shape(wins)}")
    return checked


@kernel
def excess(margins: np.ndarray, order: np.ndarray) -> int:
    """The sum of the positive entries that point backwards: on margins, the score above the pair bound."""
    total = 0
    for later in range(len(order)):
        row = margins[order[later]]
        for earlier in range(later):
            total += max(row[order[earlier]], 0)
    return total


@kernel
def differences(wins: np.ndarray) -> np.ndarray:
    size = len(wins)
    margins = np.empty((size, size), np.int64)
    # In strips, so that the transposed reads stay in the cache.
    for strip in range(0, size, 32):
        for a in range(size):
            for b in range(strip, min(strip + 32, size)):
                margins[a, b] = wins[a, b] - wins[b, a]
    return margins


@kernel
def restricted(margins: np.ndarray, items: np.ndarray) -> np.ndarray:
    """The table of these items alone, numbered in this order."""
    table = np.empty((len(items), len(items)), np.int64)
    for a in range(len(items)):
        for b in range(len(items)):
            table[a, b] = margins[items[a], items[b]]
    return table


@kernel
def _overtakers(places: np.ndarray, centre: np.ndarray) -> np.ndarray:
    ballots, size = places.shape
    counts = np.zeros((ballots, size), np.int64)
    for ballot in range(ballots):
        # A Fenwick tree over the places of the items that follow in the centre.
        tree = np.zeros(size + 1, np.int64)
        for j in range(size - 1, -1, -1):
            node = places[ballot, centre[j]]
            while node > 0:
                counts[ballot, j] += tree[node]
                node -= node & -node
            node = places[ballot, centre[j]] + 1
            while node <= size:
                tree[node] += 1
                node += node & -node
    return counts
