"""Sorting when every query is wrong afresh, with probability p = 1/2 - eps, and a pair may be asked again.

Each algorithm is written once. It runs as plain Python on a user's comparison, and compiled on a simulated one.
"""

import math
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload, register_jitable
from numpy.typing import ArrayLike
from scipy.special import bdtr, bdtrc

from nstar.bits import Seed, new_stream, next_uniform
from nstar.errors import InputError
from nstar.jit import kernel
from nstar.ranking.lasting import Sorted
from nstar.ranking.orders import as_orders, places_of

METHODS = ("posterior", "merge", "tree_walk")
# Beyond these the posterior's weights could leave the range of a float.
MIN_EPS, MAX_EPS, MIN_DELTA = 0.005, 0.499, 1e-12


class Simulated(NamedTuple):
    """A comparison that follows `truth`, and errs with probability 1/2 - eps."""

    truth: ArrayLike
    eps: float


def noisy_sort(
    size: int,
    before: Callable[[int, int], bool] | Simulated,
    eps: float,
    delta: float = 1e-4,
    method: str = "posterior",
    rng: Seed = None,
) -> Sorted:
    """The order of the items 0..size-1, wrong with probability at most delta if eps is right.

    `before(a, b)` makes one query. `posterior` inserts each item by its posterior over the gaps, and asks least.
    `merge` is merge sort with each comparison repeated until one side leads. `tree_walk` inserts by a binary search
    that checks its interval and backs up.
    """
    if method not in METHODS:
        raise InputError(f"the method must be one of {', '.join(METHODS)}, not {method!r}")
    if not (size >= 1 and MIN_EPS <= eps <= MAX_EPS and MIN_DELTA <= delta < 0.5):
        raise InputError(f"sorting needs an item, eps from {MIN_EPS} to {MAX_EPS}, and delta in [{MIN_DELTA}, 0.5)")
    rng = np.random.default_rng(rng)
    order, each, most_votes = rng.permutation(size), delta / max(size - 1, 1), 1
    settings: tuple
    if method == "tree_walk":
        plans = np.array([walk_plan(height, eps, each) for height in range((size - 1).bit_length() + 1)])
        algorithm, settings, most_votes = _tree_walk, (plans,), plans[:, 0].max()
    elif method == "merge":
        algorithm, settings = _merge, (merge_lead(size, eps, delta),)
    else:
        algorithm, settings = _posterior, (0.5 - eps, each)
    if not isinstance(before, Simulated):
        return Sorted(order, int(getattr(algorithm, "py_func", algorithm)(before, order, *settings)))
    places, votes = places_of(as_orders(before.truth)), np.arange(most_votes + 1)
    if places.shape != (size,):
        raise InputError(f"the simulated truth has {places.size} items, not {size}")
    oracle = places, bdtrc(votes // 2, votes, 0.5 - before.eps), np.array([new_stream(rng)])
    return Sorted(order, algorithm(oracle, order, *settings))


def merge_lead(size: int, eps: float, delta: float) -> int:
    """The least lead at which all of merge sort's comparisons are right but for a chance of delta."""
    comparisons = max(size * (size - 1).bit_length(), 1)
    return max(math.ceil(math.log(comparisons / delta - 1) / (2 * math.atanh(2 * eps))), 1)


@cache
def walk_plan(height: int, eps: float, delta: float) -> tuple[int, int]:
    """The votes b in a test and the steps m in a walk, of least b m, that miss a leaf this deep with chance delta."""
    best, votes, least_steps = (0, 0), 1, max(height, 1)
    while not best[0] or votes * least_steps < best[0] * best[1]:
        right = bdtr(votes // 2, votes, 0.5 - eps) ** 3
        if right > 0.5:
            # Hoeffding's inequality says how long a walk is surely enough.
            enough = math.ceil(max(height / (right - 0.5), -2 * math.log(delta) / (right - 0.5) ** 2))
            steps = np.arange(least_steps, 1 + min(enough, best[0] * best[1] // votes or 10_000))
            steps = steps[bdtr((steps + height - 1) // 2, steps, right) <= delta]
            if len(steps) and (not best[0] or votes * steps[0] < best[0] * best[1]):
                best = votes, int(steps[0])
        votes += 2
    return best


def _ask(oracle: Any, a: int, b: int, votes: int) -> bool:
    """The majority of this many queries of "a before b"."""
    return 2 * sum(bool(oracle(int(a), int(b))) for _ in range(votes)) > votes


@overload(_ask)
def _ask_simulated(oracle: Any, a: int, b: int, votes: int) -> Any:
    def one_draw(oracle: Any, a: int, b: int, votes: int) -> bool:
        places, wrong, stream = oracle
        stream[0], uniform = next_uniform(stream[0])
        return (places[a] < places[b]) != (uniform < wrong[votes])

    return one_draw


@register_jitable
def _insert(order: np.ndarray, place: int, gap: int) -> None:
    item, passed = order[place], order[gap : place + 1]
    for at in range(len(passed) - 1, 0, -1):
        passed[at] = passed[at - 1]
    order[gap] = item


@kernel
def _posterior(oracle: Any, order: np.ndarray, p: float, delta: float) -> int:
    """The gaps lie in two stacks, left and right of the query, as runs of equal weight with the nearest on top.

    A query scales each side as a whole, so weights are kept in their side's unit, with sums that run in from both
    ends: a query costs a few steps, and no small mass is found by subtraction.
    """
    size, queries = len(order), 0
    weights, gaps, masses = np.zeros((2, size + 1)), np.zeros((2, size + 1), np.int64), np.zeros((2, size + 1))
    tops, held, units = np.zeros(2, np.int64), np.zeros(2, np.int64), np.zeros(2)
    for count in range(1, size):
        for side in range(2):
            tops[side], held[side], units[side] = 1, (count + 1 + side) // 2, 1.0
            weights[side, 1], gaps[side, 1], masses[side, 1] = 1.0, held[side], held[side]
        while True:
            _balance(weights, gaps, masses, tops, held, units)
            total, found = units[0] * masses[0, tops[0]] + units[1] * masses[1, tops[1]], -1
            for side in range(2):
                units[side] /= total
            for side in range(2):
                top = tops[side]
                rest = masses[side, top - 1] + (gaps[side, top] - 1) * weights[side, top]
                if units[side] * rest + units[1 - side] * masses[1 - side, tops[1 - side]] <= delta:
                    found = held[0] - 1 + side
            if found >= 0:
                _insert(order, count, found)
                break
            earlier = _ask(oracle, order[count], order[held[0] - 1], 1)
            units[0] *= 1 - p if earlier else p
            units[1] *= p if earlier else 1 - p
            queries += 1
    return queries


@register_jitable
def _balance(
    weights: np.ndarray, gaps: np.ndarray, masses: np.ndarray, tops: np.ndarray, held: np.ndarray, units: np.ndarray
) -> None:
    """Move gaps from one stack to the other while that makes their masses more equal. Each keeps one gap."""
    for side in range(2):
        other = 1 - side
        while held[side] > 1:
            top = tops[side]
            weight = units[side] * weights[side, top]
            surplus = units[side] * masses[side, top] - units[other] * masses[other, tops[other]] - weight
            if surplus <= 0:
                break
            moved = min(gaps[side, top], held[side] - 1)
            if surplus < 2 * weight * moved:
                moved = math.ceil(surplus / (2 * weight))
            gaps[side, top] -= moved
            masses[side, top] = masses[side, top - 1] + gaps[side, top] * weights[side, top]
            tops[side] -= gaps[side, top] == 0
            tops[other] += 1
            top = tops[other]
            weights[other, top], gaps[other, top] = weight / units[other], moved
            masses[other, top] = masses[other, top - 1] + moved * weights[other, top]
            held[side], held[other] = held[side] - moved, held[other] + moved


@kernel
def _merge(oracle: Any, order: np.ndarray, lead: int) -> int:
    size, run, queries = len(order), 1, 0
    merged = np.zeros(size, np.int64)
    while run < size:
        for start in range(0, size, 2 * run):
            middle, stop = min(start + run, size), min(start + 2 * run, size)
            first, second = start, middle
            for place in range(start, stop):
                balance = lead if second == stop else -lead if first == middle else 0
                while abs(balance) < lead:
                    balance += 1 if _ask(oracle, order[first], order[second], 1) else -1
                    queries += 1
                if balance > 0:
                    merged[place], first = order[first], first + 1
                else:
                    merged[place], second = order[second], second + 1
        for place in range(size):
            order[place] = merged[place]
        run *= 2
    return queries


@kernel
def _tree_walk(oracle: Any, order: np.ndarray, plans: np.ndarray) -> int:
    """Each step checks both ends of the interval of gaps on top of the stack, then backs up or goes down."""
    queries, height = 0, 0
    for count in range(1, len(order)):
        if count >= 1 << height:
            height += 1
        votes, steps, item, top = plans[height, 0], plans[height, 1], order[count], 0
        lows, highs = np.zeros(steps + 1, np.int64), np.zeros(steps + 1, np.int64)
        highs[0] = count
        for _ in range(steps):
            low, high, inside = lows[top], highs[top], True
            if low > 0:
                inside, queries = _ask(oracle, order[low - 1], item, votes), queries + votes
            if inside and high < count:
                inside, queries = _ask(oracle, item, order[high], votes), queries + votes
            if inside and low < high:
                middle, queries = (low + high) // 2, queries + votes
                low, high = (low, middle) if _ask(oracle, item, order[middle], votes) else (middle + 1, high)
            top += 1 if inside else -1
            if inside:
                lows[top], highs[top] = low, high
        _insert(order, count, lows[top])
    return queries
